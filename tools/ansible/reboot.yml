# SPDX-License-Identifier: GPL-2.0-only
- name: Reboot, and wait for the host
  ansible.builtin.reboot:
    reboot_command: "{{ zenpmu_reboot_command | default(omit) }}"
    reboot_timeout: "{{ zenpmu_reboot_seconds | default(1200) }}"
