# SPDX-License-Identifier: GPL-2.0-only
# zenpmu-perf without a kernel. scripts/perf-packages defines kversion and krelease above, and "prebuilt",
# the directory that has the files.

%global __os_install_post %{nil}
%global debug_package %{nil}
%global _build_id_links none
%global __requires_exclude_from ^/usr/lib/zenpmu/libexec/
%global __provides_exclude_from ^/usr/lib/zenpmu/

Name:		zenpmu-perf
Version:	%{kversion}
Release:	%{krelease}
Summary:	The perf tool with AMD Zen support from zenpmu
License:	GPL-2.0-only
ExclusiveArch:	x86_64

%description
perf, its scripts, tests and manual, as zenpmu-perf.
The distribution's perf stays.

%install
mkdir -p %{buildroot}
cp -a %{prebuilt}/. %{buildroot}
find %{buildroot}/usr \( -name zenpmu-perf -o -name '*.1zenpmu' \) -printf '/usr/%%P\n' >perf.files

%files -f perf.files
/usr/lib/zenpmu
