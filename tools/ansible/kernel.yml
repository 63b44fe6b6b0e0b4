# SPDX-License-Identifier: GPL-2.0-only
# The trial boot, and the way back from it.
- name: Read the running release and the installer's state
  ansible.builtin.shell: uname -r && { grep -sE '^(release|step)=' /var/lib/zenpmu/install || true; }
  register: before
  changed_when: false

- name: See what is left to do
  ansible.builtin.set_fact:
    release: "{{ its_release }}"
    is_running: "{{ before.stdout_lines[0] == its_release }}"
    # A kernel that runs and is not the installer's came by another way. A rollback would remove a different one.
    is_done: >-
      {{ 'step=promoted' in before.stdout_lines if 'release=' ~ its_release in before.stdout_lines
         else before.stdout_lines[0] == its_release }}
  vars:
    its_release: "{{ (lookup('ansible.builtin.file', folder ~ '/manifest.json') | from_json).release }}"

# An install that fails undoes itself. A rollback after it would undo the one before.
- name: Install the kernel for one trial boot
  ansible.builtin.command:
    argv: "{{ ['zenpmu-install', copies] + devel + zenpmu_install_options | default([]) }}"
  vars:
    devel: "{{ ['--devel'] if zenpmu_devel | default(false) | bool else [] }}"
  when: not is_running and not is_done

- name: Try the kernel
  when: not is_done
  block:
    - name: Reboot into it
      ansible.builtin.import_tasks: reboot.yml
      when: not is_running

    - name: Verify and promote it
      ansible.builtin.command: zenpmu-promote
  rescue:
    - name: Keep the cause
      ansible.builtin.set_fact:
        cause: "{{ ansible_failed_result.stdout | default('') }}\n{{ ansible_failed_result.stderr | default(ansible_failed_result.msg) }}"

    - name: Make the old kernel the default
      ansible.builtin.command: zenpmu-rollback

    - name: Read the running release
      ansible.builtin.command: uname -r
      register: after
      changed_when: false

    - name: Reboot into the old kernel
      ansible.builtin.import_tasks: reboot.yml
      when: after.stdout == release

    - name: Remove the new kernel, which was running
      ansible.builtin.command: zenpmu-rollback
      when: after.stdout == release

    - name: Report the failure
      ansible.builtin.fail:
        msg: "Linux {{ release }} failed its trial, and was rolled back.\n{{ cause }}"
