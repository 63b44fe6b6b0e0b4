# SPDX-License-Identifier: GPL-2.0-only
# scripts/rpm defines krel, kversion, krelease, localversion, perf_parts and with_debuginfo above, and lists
# the patches and what those parts of perf need.
# With "prebuilt" defined, the files come from that directory and nothing is compiled again.

# Modules are stripped and signed already; rpm's own processing would break the signatures.
%global __os_install_post %{nil}
%global debug_package %{nil}
%global _build_id_links none
%global _default_patch_fuzz 0
%global __requires_exclude_from ^/usr/lib/zenpmu/libexec/
%global __provides_exclude_from ^/usr/lib/zenpmu/
%undefine _auto_set_build_flags
# rpm takes only one dash in a version.
%global uname_r %(echo %{krel} | sed -E 's/-/_/2g; s/\\.+/./g')

Name:		kernel
Version:	%{kversion}
Release:	%{krelease}
Summary:	Linux with AMD Zen performance monitoring from zenpmu
License:	GPL-2.0-only
ExclusiveArch:	x86_64
Source0:	linux.tar.zst
Source1:	config
Source2:	kernel-steps
Source3:	perf-steps
#PATCHES
BuildRequires:	bash bc binutils bison cpio diffutils dwarves findutils flex gcc kmod make openssl
BuildRequires:	perl-interpreter pkgconfig python3-devel rsync tar xz zstd
BuildRequires:	asciidoc xmlto
BuildRequires:	elfutils-devel elfutils-libelf-devel libcap-devel libtraceevent-devel libzstd-devel
BuildRequires:	numactl-devel openssl-devel slang-devel xz-devel zlib-devel
AutoReqProv:	no
Provides:	installonlypkg(kernel)
Provides:	kernel-uname-r = %{uname_r}

%description
Linux %{krel}.
It installs beside the other kernels.

%package devel
Summary:	What it takes to build modules for this kernel
AutoReqProv:	no
Provides:	installonlypkg(kernel)
Provides:	kernel-devel-uname-r = %{uname_r}

%description devel
Headers, makefiles and build tools for external modules and DKMS.

%if %{with_debuginfo}
%package debuginfo
Summary:	Debug information for this kernel
AutoReqProv:	no
Provides:	installonlypkg(kernel)

%description debuginfo
vmlinux and the debug information of the modules, for perf, crash and gdb.
%endif

%package -n zenpmu-perf
Summary:	The perf tool with AMD Zen support from zenpmu

%description -n zenpmu-perf
perf, its scripts, tests and manual, as zenpmu-perf.
The distribution's perf stays.

%prep
%if %{undefined prebuilt}
%autosetup -n linux -p1
mkdir objects
cp %{SOURCE1} objects/.config
%endif

%global kernel_steps CC=gcc JOBS=%{_smp_build_ncpus} OBJECTS=objects LOCALVERSION=%{localversion} bash %{SOURCE2}
%global perf_steps CC=gcc JOBS=%{_smp_build_ncpus} OBJECTS=perf-objects PERF_PARTS_ON='%{perf_parts}' bash %{SOURCE3}

%build
%if %{undefined prebuilt}
%{kernel_steps} build
%{perf_steps} build
%endif

%install
%if %{undefined prebuilt}
%{kernel_steps} install %{buildroot}
%{perf_steps} install %{buildroot}
%else
mkdir -p %{buildroot}
cp -a %{prebuilt}/kernel/. %{prebuilt}/perf/. %{buildroot}
%endif
# A build without the series may have no manual page.
find %{buildroot}/usr \( -name zenpmu-perf -o -name '*.1zenpmu' \) -printf '/usr/%%P\n' >perf.files
# kernel-install writes these again and removes them itself. The image in /boot may get a signature.
(cd %{buildroot} && find boot/* lib/modules/%{krel}/* -prune ! -name build) | sed -E '
	s,^,/,
	\,/modules\.(order|builtin|builtin\.modinfo)$,b
	\,^/boot/vmlinuz|/modules\.,s,^,%%missingok %%verify(not md5 size mtime) ,
	\,^/boot/,s,^,%%missingok %%verify(not mtime) ,' >kernel.files

# Both helpers get the copy of the image under /lib/modules, which no failure can take away.
%posttrans
if command -v kernel-install >/dev/null; then
	kernel-install add %{krel} /lib/modules/%{krel}/vmlinuz
elif command -v installkernel >/dev/null; then
	installkernel %{krel} /lib/modules/%{krel}/vmlinuz /lib/modules/%{krel}/System.map /boot
else
	echo "no kernel-install or installkernel: %{krel} has no initramfs and no boot entry" >&2
	exit 1
fi

%preun
if command -v kernel-install >/dev/null; then
	kernel-install remove %{krel}
fi

%files -f kernel.files
%dir /lib/modules/%{krel}

%files devel
/usr/src/kernels/%{krel}
/lib/modules/%{krel}/build

%if %{with_debuginfo}
%files debuginfo
/usr/lib/debug/lib/modules/%{krel}
%endif

%files -n zenpmu-perf -f perf.files
/usr/lib/zenpmu
