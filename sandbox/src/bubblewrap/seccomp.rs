//! System calls that a confined program may not make. They fail as if the kernel lacked them, which
//! runtimes know how to handle.

use std::collections::BTreeMap;

use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

const ALWAYS_REFUSED: &[libc::c_long] = &[
    // These hold memory where the watchdog can't see it.
    libc::SYS_memfd_create,
    libc::SYS_memfd_secret,
    libc::SYS_shmget,
    libc::SYS_msgget,
    libc::SYS_semget,
    libc::SYS_vmsplice,
    // The caller's keyring is inherited through every namespace.
    libc::SYS_add_key,
    libc::SYS_keyctl,
    libc::SYS_request_key,
    // These would get past the rules on arguments below.
    libc::SYS_clone3,
    libc::SYS_io_uring_setup,
    // Large parts of the kernel that no bot needs, and the kernel's log.
    libc::SYS_bpf,
    libc::SYS_perf_event_open,
    libc::SYS_userfaultfd,
    libc::SYS_syslog,
];
/// On x86-64, each call has a second number with this bit set.
const X32_BIT: i64 = 0x4000_0000;

/// Applies the filter to this thread, and to all that it starts.
pub(super) fn apply(shared_network: bool) -> Result<(), seccompiler::Error> {
    // A call is refused if any of its rules matches, or if it has none.
    let mut refused: BTreeMap<i64, _> = ALWAYS_REFUSED.iter().map(|&call| (call as _, Vec::new())).collect();
    refused.insert(libc::SYS_clone as _, vec![makes_user_namespace()?]);
    refused.insert(libc::SYS_unshare as _, vec![makes_user_namespace()?]);
    refused.insert(libc::SYS_socket as _, vec![has_forbidden_family(shared_network)?]);
    refuse(refused, libc::ENOSYS)?;
    // The watchdog counts each pipe and socket with its default size. A program works the same with that size,
    // so these calls do nothing and report success.
    refuse(resizing_of_buffers()?, 0)?;
    // It takes disk space faster than the watchdog looks. Go's linker can do without it only on this error.
    refuse(BTreeMap::from([(libc::SYS_fallocate as _, Vec::new())]), libc::EOPNOTSUPP)
}

fn refuse(mut calls: BTreeMap<i64, Vec<SeccompRule>>, errno: i32) -> Result<(), seccompiler::Error> {
    if cfg!(target_arch = "x86_64") {
        calls.extend(calls.clone().into_iter().map(|(call, rules)| (call | X32_BIT, rules)));
    }
    let failure = SeccompAction::Errno(errno as u32);
    let architecture = std::env::consts::ARCH.try_into()?;
    let filter = SeccompFilter::new(calls, SeccompAction::Allow, failure, architecture)?;
    seccompiler::apply_filter(&BpfProgram::try_from(filter)?)
}

/// In a user namespace of its own, a program could mount file systems that have no size limit.
fn makes_user_namespace() -> Result<SeccompRule, BackendError> {
    let flag = libc::CLONE_NEWUSER as u64;
    SeccompRule::new(vec![first_argument(SeccompCmpOp::MaskedEq(flag), flag)?])
}

fn resizing_of_buffers() -> Result<BTreeMap<i64, Vec<SeccompRule>>, BackendError> {
    let is = |index, value: libc::c_int| {
        SeccompCondition::new(index, SeccompCmpArgLen::Dword, SeccompCmpOp::Eq, value as u64)
    };
    let socket_option = |option| SeccompRule::new(vec![is(1, libc::SOL_SOCKET)?, is(2, option)?]);
    Ok(BTreeMap::from([
        (libc::SYS_setsockopt as _, vec![socket_option(libc::SO_SNDBUF)?, socket_option(libc::SO_RCVBUF)?]),
        (libc::SYS_fcntl as _, vec![SeccompRule::new(vec![is(1, libc::F_SETPIPE_SZ)?])?]),
    ]))
}

/// Some families, such as vsock, reach past a network namespace. In a shared network, Unix sockets
/// would reach the desktop's services.
fn has_forbidden_family(shared_network: bool) -> Result<SeccompRule, BackendError> {
    let mut allowed = vec![libc::AF_INET, libc::AF_INET6, libc::AF_NETLINK];
    if !shared_network {
        allowed.push(libc::AF_UNIX);
    }
    let differs = allowed.into_iter().map(|family| first_argument(SeccompCmpOp::Ne, family as u64));
    SeccompRule::new(differs.collect::<Result<_, _>>()?)
}

fn first_argument(comparison: SeccompCmpOp, value: u64) -> Result<SeccompCondition, BackendError> {
    SeccompCondition::new(0, SeccompCmpArgLen::Dword, comparison, value)
}
