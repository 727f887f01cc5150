//! Search constants and weights that a build with the `tune` feature reads from the environment.

/// Declares each constant as a function of the same name.
macro_rules! tunables {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        #[cfg(feature = "tune")]
        pub(super) const TUNABLES: &[&str] = &[$(stringify!($name)),*];
        $(
            $(#[$doc])*
            #[inline(always)]
            fn $name() -> i32 {
                #[cfg(feature = "tune")]
                {
                    static VALUE: std::sync::LazyLock<i32> = std::sync::LazyLock::new(|| {
                        $crate::brains::tunable::overridden(stringify!($name)).unwrap_or($value)
                    });
                    *VALUE
                }
                #[cfg(not(feature = "tune"))]
                $value
            }
        )*
    };
}
pub(super) use tunables;

/// The value that `TRISTONE_TUNE=name=12,other=34` gives a constant. Exits on a bad setting.
#[cfg(feature = "tune")]
pub(super) fn overridden(wanted: &str) -> Option<i32> {
    let known = [
        super::gomoku::ALL_TUNABLES,
        super::reversi::ALL_TUNABLES,
        super::chengsan::ALL_TUNABLES,
    ]
    .concat()
    .concat();
    let mut found = None;
    for setting in std::env::var("TRISTONE_TUNE").ok()?.split_terminator(',') {
        let (name, value) = setting.split_once('=').unwrap_or((setting, ""));
        let fault = match value.parse() {
            _ if !known.contains(&name) => "names no constant",
            Err(_) => "gives no whole number",
            Ok(value) => {
                found = found.or((name == wanted).then_some(value));
                continue;
            }
        };
        eprintln!("error: '{setting}' in TRISTONE_TUNE {fault}");
        std::process::exit(1);
    }
    found
}

/// Declares a function that gives a game's built-in weights. With the `tune` feature, the file that
/// the environment variable names takes their place, which saves a build for each new fit.
macro_rules! trained_weights {
    ($name:ident: $layout:ty = $file:literal or $variable:literal) => {
        #[inline(always)]
        pub(crate) fn $name() -> &'static $layout {
            static BUILT_IN: $layout = bytemuck::must_cast(*include_bytes!($file));
            #[cfg(feature = "tune")]
            {
                static CHOSEN: std::sync::LazyLock<&$layout> = std::sync::LazyLock::new(|| {
                    $crate::brains::tunable::weights_from($variable).unwrap_or(&BUILT_IN)
                });
                *CHOSEN
            }
            #[cfg(not(feature = "tune"))]
            &BUILT_IN
        }
    };
}
pub(super) use trained_weights;

/// Exits on a bad file: a test of the wrong weights is worse than none.
#[cfg(feature = "tune")]
pub(super) fn weights_from<T: bytemuck::Pod>(variable: &str) -> Option<&'static T> {
    let bytes = std::fs::read(std::env::var_os(variable)?).unwrap_or_default();
    if bytes.len() != size_of::<T>() {
        eprintln!(
            "error: {variable} names no file of {} bytes",
            size_of::<T>()
        );
        std::process::exit(1);
    }
    let weights = Box::leak(bytemuck::zeroed_box::<T>());
    bytemuck::bytes_of_mut(weights).copy_from_slice(&bytes);
    Some(weights)
}
