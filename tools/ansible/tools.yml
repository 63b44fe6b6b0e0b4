# SPDX-License-Identifier: GPL-2.0-only
# Copies the packages that this host needs, and installs zenpmu-tools.
- name: Find out which kind of package the host takes
  ansible.builtin.stat:
    path: /etc/debian_version
  register: debian

- name: List the folder
  ansible.builtin.set_fact:
    names: "{{ query('ansible.builtin.fileglob', folder ~ '/*') | map('basename') | list }}"
    ending: "{{ '[.]deb$' if debian.stat.exists else '[.](x86_64|noarch)[.]rpm$' }}"
    manager: "{{ ['apt-get', '--yes', '--allow-downgrades'] if debian.stat.exists else ['dnf', '--assumeyes'] }}"

- name: Pick the packages
  ansible.builtin.set_fact:
    tools_package: "{{ names | select('match', 'zenpmu-tools.*' ~ ending) | list }}"
    module_package: "{{ names | select('match', 'zenpmu-dkms.*' ~ ending) | list }}"
    wanted: "{{ names | select('search', '^(manifest[.]json|config)$|' ~ ending) | reject('search', unwanted) | list }}"
  vars:
    unwanted: "debuginfo|-dbg_|^kmod-{{ '' if zenpmu_devel | default(false) | bool else '|^kernel-devel|^linux-headers' }}"

- name: Check that the folder is one of ours
  ansible.builtin.assert:
    that: tools_package | length == 1
    fail_msg: "{{ folder }} must have one zenpmu-tools package of this host's kind. Name the folder with zenpmu_packages."
    quiet: true

- name: Look for the packages of earlier runs
  ansible.builtin.find:
    paths: "{{ copies }}"
    excludes: "{{ wanted }}"
    patterns: "*"
  register: earlier

- name: Remove them
  ansible.builtin.file:
    path: "{{ item }}"
    state: absent
  loop: "{{ earlier.files | map(attribute='path') | list }}"

- name: Copy the packages
  ansible.builtin.copy:
    src: "{{ folder }}/{{ item }}"
    dest: "{{ copies }}/"
    mode: "0644"
    directory_mode: "0755"
  loop: "{{ wanted }}"

- name: Refresh apt's lists, for the packages that ours depend on
  ansible.builtin.command: apt-get update
  when: debian.stat.exists
  changed_when: false
  # One source that is down need not matter. The next task says if it does.
  failed_when: false

- name: Install zenpmu-tools
  ansible.builtin.command:
    argv: "{{ manager + ['install', copies ~ '/' ~ tools_package[0]] }}"
  environment:
    DEBIAN_FRONTEND: noninteractive
    LC_ALL: C
  register: installed
  changed_when: installed.stdout is not search('already the newest|Nothing to do')
