# SPDX-License-Identifier: GPL-2.0-only
# scripts/kmod-packages defines dversion and krel above, and "prebuilt", the directory that has the files.

%global debug_package %{nil}
%global _build_id_links none
# Stripping would cut the signature off.
%global __os_install_post %{nil}

Name:		kmod-zenpmu-%{krel}
Version:	%{dversion}
Release:	1
Summary:	Module for ref-cycles and the memory controller counters of AMD Zen
License:	GPL-2.0-only
ExclusiveArch:	x86_64
AutoReqProv:	no
Conflicts:	zenpmu-dkms
Requires(post):	kmod
Requires(postun): kmod

%description
zenpmu.ko for Linux %{krel} alone.
The perf interfaces that it uses are in no vendor's kABI.

%install
mkdir -p %{buildroot}
cp -a %{prebuilt}/. %{buildroot}

%post
depmod %{krel} || :

%postun
depmod %{krel} || :

%files
/lib/modules/%{krel}/extra/zenpmu
/usr/lib/dracut/dracut.conf.d/zenpmu-%{krel}.conf
/usr/lib/modules-load.d/zenpmu-%{krel}.conf
