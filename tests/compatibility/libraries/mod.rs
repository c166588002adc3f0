//! Every public item of the libraries of 0.1.0, with its signature. The test is that this compiles.

#![allow(dead_code, unreachable_patterns, unused_imports)]

/// Compiles only if the type has all these bounds.
macro_rules! implements {
    ($type:ty: $($bounds:tt)+) => {
        const _: () = {
            const fn check<T: $($bounds)+>() {}
            check::<$type>();
        };
    };
}

mod arena;
mod daedalus;
mod icarus;
mod maze;
mod protocol;
mod viewer;

/// Compiles only if `value` is a `T`.
fn is<T>(value: T) -> T {
    value
}

/// Stands for a value in code that never runs.
fn any<T>() -> T {
    unreachable!()
}
