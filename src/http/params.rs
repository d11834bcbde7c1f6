//! Query parameters and path ids. A route's one table of parameters both checks requests and documents them.

use std::marker::PhantomData;

use axum::{
    extract::{FromRequestParts, Path},
    http::request::Parts,
};
use itertools::Itertools;
use serde_json::{Map, Value};

use super::{Listing, Problem, Reply};
use crate::{
    limits,
    record::{Fields, Invalid, shown_name},
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Text,
    Number,
    Count,
    Flag,
    List,
}

/// A name, its kind and its description.
pub(super) struct Param(pub &'static str, pub Kind, pub &'static str);

pub(super) trait Table {
    const GROUPS: &[&[Param]];

    fn all() -> impl Iterator<Item = &'static Param> {
        Self::GROUPS.iter().copied().flatten()
    }
}

/// Declares a type that stands for a route's parameters.
macro_rules! table {
    ($name:ident = $($group:expr),*) => {
        pub(super) struct $name;

        impl $crate::http::params::Table for $name {
            const GROUPS: &[&[$crate::http::params::Param]] = &[$($group),*];
        }

        impl utoipa::IntoParams for $name {
            fn into_params(
                _: impl Fn() -> Option<utoipa::openapi::path::ParameterIn>,
            ) -> Vec<utoipa::openapi::path::Parameter> {
                $crate::http::openapi::parameters::<Self>()
            }
        }

        impl utoipa::PartialSchema for $name {
            fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
                $crate::http::openapi::object::<Self>()
            }
        }

        impl utoipa::ToSchema for $name {}
    };
}
pub(super) use table;

pub(super) const PAGE: &[Param] = &[
    Param("limit", Kind::Count, "Items to return: 100 by default, and at most 5,000."),
    Param("offset", Kind::Count, "Items to skip."),
];

table!(Nothing =);
table!(Page = PAGE);

/// The parameters that were given, as a JSON object. Any that is not in `T` is refused.
pub(super) struct Params<T>(Map<String, Value>, PhantomData<fn() -> T>);

impl<T: Table> Params<T> {
    pub fn fields(&self) -> Fields<'_> {
        Fields(&self.0)
    }

    /// Takes a JSON body's fields as further parameters.
    pub fn with(mut self, body: Map<String, Value>) -> Reply<Self> {
        body.into_iter().try_for_each(|(name, value)| self.add(&name, value))?;
        Ok(self)
    }

    fn add(&mut self, name: &str, value: Value) -> Result<(), Invalid> {
        let absent = value.is_null() || value.as_str() == Some("");
        let Some(&Param(name, kind, _)) = T::all().find(|param| param.0 == name) else {
            // So that one form can be sent to every method, although RUS takes no `w`.
            return if absent && ["w", "k", "topics"].contains(&name) { Ok(()) } else { Err(unknown::<T>(name)) };
        };
        match (self.0.get_mut(name), value) {
            _ if absent => {}
            (Some(Value::Array(list)), Value::Array(more)) if kind == Kind::List => list.extend(more),
            (Some(Value::Array(list)), value) if kind == Kind::List => list.push(value),
            (Some(_), _) => return Err(Invalid::field(name, "given once")),
            (None, value) if kind == Kind::List && !value.is_array() => _ = self.0.insert(name.into(), [value].into()),
            (None, value) => _ = self.0.insert(name.into(), value),
        }
        Ok(())
    }

    /// `limit` and `offset`.
    pub fn page(&self) -> Reply<(usize, usize)> {
        let limit = self.fields().count("limit", 0..=limits::PAGE)?.unwrap_or(100);
        Ok((limit, self.fields().count("offset", 0..=limits::OFFSET)?.unwrap_or(0)))
    }

    /// The page asked for of a list that is in memory.
    pub fn listing<A, B>(&self, all: Vec<A>, item: impl FnMut(A) -> B) -> Reply<Listing<B>> {
        let (limit, offset) = self.page()?;
        Ok(Listing { total: all.len(), items: all.into_iter().skip(offset).take(limit).map(item).collect() })
    }
}

fn unknown<T: Table>(name: &str) -> Invalid {
    let known = Some(T::all().map(|param| param.0).join(", ")).filter(|known| !known.is_empty());
    let name = shown_name(name);
    Invalid(format!("`{name}` is not a parameter of this route, which takes {}", known.as_deref().unwrap_or("none")))
}

impl<T: Table, S: Sync> FromRequestParts<S> for Params<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Reply<Self> {
        let mut params = Self(Map::new(), PhantomData);
        for (name, value) in form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes()) {
            params.add(&name, value.into())?;
        }
        Ok(params)
    }
}

/// The ids in a route's path, held to the same rules as those in a body.
pub(super) struct Ids<T, const N: usize>(pub [T; N]);

impl<T: for<'s> From<&'s str>, S: Send + Sync, const N: usize> FromRequestParts<S> for Ids<T, N> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Reply<Self> {
        let Path(given) = Path::<Vec<(String, String)>>::from_request_parts(parts, state)
            .await
            .map_err(|_| Invalid::field("id", "UTF-8, percent-encoded"))?;
        let given: Map<_, _> = given.into_iter().map(|(name, id)| (name, id.into())).collect();
        let ids: Vec<Option<T>> = given.keys().map(|name| Fields(&given).id(name)).try_collect()?;
        ids.into_iter().flatten().collect_array().map(Self).ok_or_else(|| Invalid::field("id", "given").into())
    }
}
