# SPDX-License-Identifier: GPL-2.0-only
- name: Write the service's options
  ansible.builtin.copy:
    content: "OPTIONS={{ zenpmu_service_options | quote }}\n"
    dest: /etc/default/zenpmu
    mode: "0644"
  when: zenpmu_service_options is defined
  register: options

- name: Enable and start the service
  ansible.builtin.systemd:
    name: zenpmu
    enabled: true
    state: "{{ 'restarted' if options is changed else 'started' }}"
