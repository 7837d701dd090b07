//! Jobs on other machines: a real sshd, and with `npm test -- --full` a real Kubernetes.

mod cluster;
mod kills;
mod kubernetes;
mod outages;
pub mod remote;
mod sending;
mod settings;
mod solving;
mod sshd;

/// Makes two tests of each function, one for each kind of worker.
macro_rules! for_each_kind {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use crate::workers::remote::Kind;
            #[test] fn over_ssh() { super::$test(Kind::Ssh) }
            #[test] #[ignore = "needs a cluster: run by `npm test -- --full`"]
            fn in_a_cluster() { super::$test(Kind::Kubernetes) }
        }
    )*};
}
use for_each_kind;
