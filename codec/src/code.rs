//! One-byte codes with names. A later version may add to any of them.

macro_rules! codes {
    ($(
        $(#[$meta:meta])*
        $type:ident { $($code:literal $constant:ident $name:literal $text:literal,)* }
    )*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(transparent)]
        pub struct $type(pub u8);

        impl $type {
            $(#[doc = concat!("Reads \"", $text, "\".")] pub const $constant: Self = Self($code);)*

            /// Those that this version knows.
            pub const ALL: &[Self] = &[$(Self($code)),*];

            /// What it is called in JSON.
            pub const fn name(self) -> &'static str {
                match self.0 {
                    $($code => $name,)*
                    _ => "unknown",
                }
            }

            /// The one of that [name](Self::name).
            pub fn named(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|code| code.name() == name)
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match self.0 {
                    $($code => formatter.write_str($text),)*
                    code => write!(formatter, "code {code}"),
                }
            }
        }

        impl std::fmt::Debug for $type {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(formatter, "{}({} {})", stringify!($type), self.0, self.name())
            }
        }

        impl $crate::Wire<'_> for $type {
            fn write(&self, writer: &mut $crate::Writer<'_>) {
                writer.u8(self.0);
            }

            fn read(reader: &mut $crate::Reader<'_>) -> Result<Self, $crate::DecodeError> {
                reader.u8().map(Self)
            }
        }
    )*};
}
