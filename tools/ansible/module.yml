# SPDX-License-Identifier: GPL-2.0-only
# The module for the running kernel, which takes no reboot.
- name: Read the running release
  ansible.builtin.command: uname -r
  register: running
  changed_when: false

- name: Look for its headers
  ansible.builtin.stat:
    path: /lib/modules/{{ running.stdout }}/build/Makefile
  register: headers

- name: Install zenpmu-dkms
  ansible.builtin.command:
    argv: "{{ manager + ['install', copies ~ '/' ~ module_package[0]] + ([] if headers.stat.exists else [headers_package]) }}"
  vars:
    headers_package: "{{ 'linux-headers' if debian.stat.exists else 'kernel-devel' }}-{{ running.stdout }}"
  environment:
    DEBIAN_FRONTEND: noninteractive
    LC_ALL: C
  register: installed
  changed_when: installed.stdout is not search('already the newest|Nothing to do')

- name: Try the module
  block:
    - name: Load it
      ansible.builtin.command: modprobe zenpmu
      changed_when: installed is changed

    - name: Verify it
      ansible.builtin.command: zenpmu-verify
      changed_when: false
  rescue:
    - name: Keep the cause
      ansible.builtin.set_fact:
        cause: "{{ ansible_failed_result.stdout }}\n{{ ansible_failed_result.stderr }}"

    # It refuses where unloading may hang the kernel, and is then gone after the next boot.
    - name: Unload it
      ansible.builtin.command: rmmod zenpmu
      failed_when: false

    - name: Remove zenpmu-dkms
      ansible.builtin.command:
        argv: "{{ manager + ['remove', 'zenpmu-dkms'] }}"

    - name: Report the failure
      ansible.builtin.fail:
        msg: "The module failed, and its package was removed.\n{{ cause }}"
