# SPDX-License-Identifier: GPL-2.0-only
# scripts/rpm defines tversion and trelease above.
# With "prebuilt" defined, the files come from that directory and nothing is compiled again.

%global debug_package %{nil}
%global _build_id_links none

Name:		zenpmu-tools
Version:	%{tversion}
Release:	%{trelease}
Summary:	Monitor, checks and kernel installer for AMD Zen performance monitoring
License:	GPL-2.0-only
ExclusiveArch:	x86_64
Source0:	zenpmu-tools.tar.gz
BuildRequires:	bash binutils gcc make pkgconfig python3
BuildRequires:	binutils-devel elfutils-devel jansson-devel libmicrohttpd-devel libzstd-devel ncurses-devel zlib-devel
Requires:	jq

%description
The zenpmu monitor, zenpmu-verify with its workloads, and zenpmu-install,
zenpmu-promote and zenpmu-rollback.

%prep
%setup -q -n zenpmu-tools

%global steps OBJECTS=objects CC=gcc JOBS=%{_smp_build_ncpus} bash scripts/package/tools-steps

%build
%if %{undefined prebuilt}
%set_build_flags
%{steps} build
%endif

%install
%if %{undefined prebuilt}
%{steps} install %{buildroot}
%else
mkdir -p %{buildroot}
cp -a %{prebuilt}/. %{buildroot}
%endif

%preun
[ "$1" != 0 ] || [ ! -d /run/systemd/system ] || systemctl disable --now zenpmu.service || :

%postun
[ "$1" = 0 ] || [ ! -d /run/systemd/system ] || { systemctl daemon-reload && systemctl try-restart zenpmu.service; } || :

%files
/usr/bin/*
/usr/lib/systemd/system/zenpmu.service
/usr/lib/zenpmu-tools
/usr/libexec/zenpmu
/usr/share/bash-completion/completions/*
/usr/share/doc/zenpmu-tools
/usr/share/man/man*/*
/usr/share/zenpmu
