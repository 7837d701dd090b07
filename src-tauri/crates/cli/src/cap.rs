//! A limit as the user types it, such as a cost cap or a budget.

use std::str::FromStr;

#[derive(Clone)]
pub struct Cap<T>(pub Option<T>);

impl<T: FromStr> FromStr for Cap<T> {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim().to_lowercase().trim_matches(['$', ' ']) {
            "none" | "off" => Ok(Self(None)),
            number => number
                .parse()
                .map(|number| Self(Some(number)))
                .map_err(|_| "give `none`, or a number with a point for decimals"),
        }
    }
}
