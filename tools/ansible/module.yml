# SPDX-License-Identifier: GPL-2.0-only
# The module for the running kernel, which takes no reboot.
- name: Read the running release, and see what the host has
  ansible.builtin.shell: |
    uname -r
    ! test -e "/lib/modules/$(uname -r)/build/Makefile" || echo headers
    ! { command -v zenpmu-perf || command -v perf; } >/dev/null || echo perf
    ! ls -d /usr/src/zenpmu-[0-9]* >/dev/null 2>&1 || echo module
    ! test -e /sys/module/zenpmu || echo loaded
  register: found
  changed_when: false

- name: Install zenpmu-dkms
  ansible.builtin.command:
    argv: "{{ manager + ['install', copies ~ '/' ~ module_package[0]] + needs | dict2items | rejectattr('key', 'in', found.stdout_lines) | map(attribute='value') | list }}"
  vars:
    needs:
      headers: "{{ 'linux-headers' if debian.stat.exists else 'kernel-devel' }}-{{ found.stdout_lines[0] }}"
      perf: "{{ 'linux-perf' if debian.stat.exists else 'perf' }}"
  environment:
    DEBIAN_FRONTEND: noninteractive
    LC_ALL: C
  register: installed
  changed_when: installed.stdout is not search('already the newest|Nothing to do')

# It refuses while it is in use, and where unloading may hang the kernel.
- name: Unload the earlier module
  ansible.builtin.command: rmmod zenpmu
  when: installed is changed and 'loaded' in found.stdout_lines
  register: unloading
  failed_when: false

- name: Say that the new module has to wait
  ansible.builtin.debug:
    msg: The earlier module stays loaded. The new one is neither used nor verified before the next boot.
  when: unloading.rc | default(0) != 0

- name: Try the module
  block:
    - name: Load it
      ansible.builtin.command: modprobe zenpmu
      changed_when: installed is changed

    - name: Verify it
      ansible.builtin.command: zenpmu-verify
      environment:
        KERNEL_DECIDES: "1"
      changed_when: false
  rescue:
    - name: Keep the cause
      ansible.builtin.set_fact:
        cause: "{{ ansible_failed_result.stdout }}\n{{ ansible_failed_result.stderr }}"

    - name: Take back what this run has put there
      when: "'module' not in found.stdout_lines or (installed is changed and unloading.rc | default(0) == 0)"
      block:
        - name: Unload the module
          ansible.builtin.command: rmmod zenpmu
          failed_when: false

        - name: Remove zenpmu-dkms
          ansible.builtin.command:
            argv: "{{ manager + ['remove', 'zenpmu-dkms'] }}"

    - name: Report the failure
      ansible.builtin.fail:
        msg: "The module failed.\n{{ cause }}"
