# SPDX-License-Identifier: GPL-2.0-only
# scripts/kmod-packages defines dversion above, and "prebuilt", the directory that has the files.

Name:		zenpmu-dkms
Version:	%{dversion}
Release:	1
Summary:	Module for ref-cycles and the memory controller counters of AMD Zen
License:	GPL-2.0-only
BuildArch:	noarch
AutoReqProv:	no
Requires:	dkms gcc make

%description
The sources of zenpmu.ko, which DKMS builds for each kernel that has its
headers installed.

%install
mkdir -p %{buildroot}
cp -a %{prebuilt}/. %{buildroot}

%posttrans
sh /usr/src/zenpmu-%{version}/dkms-steps configure

%preun
sh /usr/src/zenpmu-%{version}/dkms-steps remove

%files
/usr/lib/dracut/dracut.conf.d/zenpmu.conf
/usr/lib/modules-load.d/zenpmu.conf
/usr/src/zenpmu-%{version}
