# SPDX-License-Identifier: GPL-2.0-only
# Installs a folder of zenpmu's packages on a fleet, batch by batch. docs/use/fleet.md has the variables.
- name: Install zenpmu
  hosts: "{{ zenpmu_hosts | default('all') }}"
  become: true
  gather_facts: false
  serial: "{{ zenpmu_batches | default([1, '10%']) }}"
  # Every failure waits for the last task, so that no other host of the batch is left in its trial.
  max_fail_percentage: 0
  vars:
    folder: "{{ zenpmu_packages | default(playbook_dir ~ '/../../build/packages') | realpath }}"
    copies: /var/cache/zenpmu-packages
  tasks:
    - name: Bring this host up to date
      block:
        - name: Install the tools
          ansible.builtin.import_tasks: tools.yml
        - name: Install the kernel
          ansible.builtin.include_tasks: kernel.yml
          when: "'manifest.json' in names"
        - name: Install the module
          ansible.builtin.include_tasks: module.yml
          when: "'manifest.json' not in names and module_package | length > 0"
        - name: Start the service
          ansible.builtin.include_tasks: service.yml
          when: zenpmu_service | default(true) | bool
      rescue:
        - name: Remember the failure
          ansible.builtin.set_fact:
            failure: "{{ ansible_failed_result.stderr | default(ansible_failed_result.msg | default(''), true) }}"

    - name: Stop at a host that failed
      ansible.builtin.fail:
        msg: "{{ failure }}"
      when: failure is defined

    # Ansible would go on without a host that it cannot reach.
    - name: Stop at a host that is lost
      ansible.builtin.fail:
        msg: "These hosts do not answer: {{ lost | join(', ') }}"
      vars:
        lost: "{{ ansible_play_hosts_all | difference(ansible_play_hosts) }}"
      when: lost | length > 0
