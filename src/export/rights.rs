//! Records who made a problem, and on what terms others may use it.

use std::str::FromStr;

use crate::model::{Error, Result};

/// The author, source, licence and owner as the flags, a plan or a problem state them. They are checked only when they
/// are exported.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Credits {
    pub author: Option<String>,
    pub source: Option<String>,
    pub licence: Option<String>,
    pub owner: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Rights {
    pub licence: Licence,
    pub owner: Option<String>,
    pub author: Option<String>,
    pub source: Option<String>,
}

impl Credits {
    /// Sets the field that `key` names in a problem's metadata. An empty value changes nothing.
    pub fn set(&mut self, key: &str, value: &str) {
        let field = match key {
            "author" | "credits" => &mut self.author,
            "source" => &mut self.source,
            "license" | "licence" => &mut self.licence,
            _ => &mut self.owner,
        };
        *field = Some(value.to_owned()).filter(|value| !value.is_empty()).or(field.take());
    }

    /// Fills the missing fields from `other`. Its owner is not taken if this side's licence is public domain, which has
    /// no owner.
    pub fn or(self, other: Self) -> Self {
        let is_unowned = self.licence.as_deref().and_then(|name| name.parse().ok()) == Some(Licence::PublicDomain);
        Self {
            author: self.author.or(other.author),
            source: self.source.or(other.source),
            licence: self.licence.or(other.licence),
            owner: self.owner.or(other.owner.filter(|_| !is_unowned)),
        }
    }

    /// Applies the problem package format's rules on which licences have an owner.
    pub fn checked(self) -> Result<Rights> {
        let Self { author, source, licence, owner } = self;
        let parsed = |name: &str| name.parse().map_err(|error| usage!("licence `{name}`: {error}"));
        let licence = licence.as_deref().map_or(Ok(Licence::Unknown), parsed)?;
        let owner = owner.map(|owner| owner.trim().to_owned());
        let mistake = match (licence, &owner) {
            (_, Some(owner)) if owner.is_empty() || owner.contains(char::is_control) => {
                "--rights-owner takes a name, on one line".to_owned()
            }
            (Licence::PublicDomain, Some(_)) => "a public-domain problem has no owner; drop --rights-owner".to_owned(),
            (Licence::Owned(name), None) if author.is_none() && source.is_none() => {
                format!("licence `{name}` needs an owner; add --rights-owner NAME")
            }
            _ => return Ok(Rights { licence, owner, author, source }),
        };
        Err(Error::Usage(mistake))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Licence {
    #[default]
    Unknown,
    PublicDomain,
    Owned(&'static str),
}

impl Licence {
    const ALL: [Self; 7] = [
        Self::Unknown,
        Self::PublicDomain,
        Self::Owned("cc0"),
        Self::Owned("cc by"),
        Self::Owned("cc by-sa"),
        Self::Owned("educational"),
        Self::Owned("permission"),
    ];

    /// Returns the licence's name as `problem.yaml` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unknown => "unknown",
            Self::PublicDomain => "public domain",
            Self::Owned(name) => name,
        }
    }
}

impl FromStr for Licence {
    type Err = Error;

    /// Ignores letter case, blanks and dashes, so that `CC-BY-SA` is `cc by-sa`. A near miss is never guessed, since it
    /// may mean another licence.
    fn from_str(text: &str) -> Result<Self> {
        let bare = |name: &str| name.to_lowercase().replace([' ', '-', '_'], "");
        Self::ALL
            .into_iter()
            .find(|licence| bare(licence.name()) == bare(text))
            .ok_or_else(|| usage!("problem packages take one of: {}", Self::ALL.map(Self::name).join(", ")))
    }
}
