//! The values that fill the placeholders of a message.

use super::{Message, Translatable};
use serde::{Deserialize, Serialize};
use specta::Type;
use std::borrow::Cow;
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(untagged)]
pub enum Argument {
    /// Shown as it is. Braces in it have no meaning.
    Text(String),
    /// Shown with no separator between thousands. It can select a plural form.
    Number(#[specta(type = i32)] i64),
    /// Shown with `list-separator` between the items.
    List(Vec<Argument>),
    /// Translated into the language of the message around it.
    Message(Translatable),
}

impl Argument {
    pub(super) fn edit_texts(&mut self, edit: &mut impl FnMut(&str) -> String) {
        match self {
            Self::Text(text) => *text = edit(text),
            Self::Number(_) => {}
            Self::List(items) => items.iter_mut().for_each(|item| item.edit_texts(edit)),
            Self::Message(message) => message.args.values_mut().for_each(|value| value.edit_texts(edit)),
        }
    }
}

/// A value that [`msg!`](crate::msg) accepts as an argument.
pub trait ToArgument {
    fn to_argument(&self) -> Argument;
}

impl ToArgument for Message {
    fn to_argument(&self) -> Argument {
        self.translatable().cloned().map_or_else(|| self.english().to_argument(), Argument::Message)
    }
}

impl<T: ToArgument + ?Sized> ToArgument for &T {
    fn to_argument(&self) -> Argument {
        T::to_argument(self)
    }
}

impl<T: ToArgument> ToArgument for [T] {
    fn to_argument(&self) -> Argument {
        Argument::List(self.iter().map(T::to_argument).collect())
    }
}

impl<T: ToArgument> ToArgument for Vec<T> {
    fn to_argument(&self) -> Argument {
        self.as_slice().to_argument()
    }
}

impl ToArgument for Path {
    fn to_argument(&self) -> Argument {
        Argument::Text(self.display().to_string())
    }
}

impl ToArgument for PathBuf {
    fn to_argument(&self) -> Argument {
        self.as_path().to_argument()
    }
}

/// Lets each type be an argument, as the text of its `Display`.
macro_rules! text_arguments {
    ($($name:ty),*) => {$(
        impl $crate::message::ToArgument for $name {
            fn to_argument(&self) -> $crate::message::Argument {
                $crate::message::Argument::Text(self.to_string())
            }
        }
    )*};
}
pub(crate) use text_arguments;

text_arguments!(str, String, Cow<'_, str>);

macro_rules! number_arguments {
    ($($name:ty),*) => {$(
        impl ToArgument for $name {
            fn to_argument(&self) -> Argument {
                // Fluent holds a number as a float, which would round a very large one.
                match i64::try_from(i128::from(*self)) {
                    Ok(number) if number.unsigned_abs() < 1 << f64::MANTISSA_DIGITS => Argument::Number(number),
                    _ => Argument::Text(self.to_string()),
                }
            }
        }
    )*};
}

number_arguments!(u8, u16, u32, u64, i32, i64);

impl ToArgument for usize {
    fn to_argument(&self) -> Argument {
        (*self as u64).to_argument()
    }
}
