//! Query parameters and path ids. A route's parameters are structs, which both parse requests and document them.

use axum::{
    extract::{FromRequestParts, Path},
    http::{Uri, request::Parts},
};
use axum_extra::extract::Query;
use betterstay_core::{
    limits,
    record::{Fields, Invalid, shown_name, value::is_absent},
};
use itertools::Itertools;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};
use utoipa::{IntoParams, ToSchema};

use super::{
    App, Problem, Reply,
    param_values::{self, items},
};

/// Any route takes these when they are empty, so that one form can be sent to all three methods.
const IGNORED_WHEN_EMPTY: [&str; 3] = ["w", "k", "topics"];

/// A route's parameters, as one or two structs. A parameter that neither has is refused.
pub(super) struct Params<A = NoParams, B = NoParams>(pub A, pub B);

#[derive(Deserialize, IntoParams)]
pub(super) struct NoParams {}

impl<A: DeserializeOwned + IntoParams, B: DeserializeOwned + IntoParams> Params<A, B> {
    /// From a query and a JSON body together.
    pub fn parse(uri: &Uri, body: Map<String, Value>) -> Reply<Self> {
        let Query::<Map<_, _>>(mut given) = Query::try_from_uri(uri).map_err(Problem::bad_request)?;
        // A parameter that is repeated arrives as an array.
        for value in given.values_mut().filter(|value| value.is_array()) {
            *value = items(value.take()).into_iter().fold(Value::Null, merge);
        }
        for (name, value) in body {
            let earlier = given.entry(name).or_insert(Value::Null);
            *earlier = merge(earlier.take(), value);
        }
        let params = Self(take(&mut given)?, take(&mut given)?);
        match given.iter().find(|(name, value)| !(is_absent(value) && IGNORED_WHEN_EMPTY.contains(&name.as_str()))) {
            Some((name, _)) => Err(Self::unknown(name)),
            None => Ok(params),
        }
    }

    fn unknown(name: &str) -> Problem {
        let known = [A::into_params(|| None), B::into_params(|| None)].concat().iter().map(|it| &it.name).join(", ");
        let (name, known) = (shown_name(name), if known.is_empty() { "none" } else { &known });
        Problem::bad_request(format_args!("`{name}` is not a parameter of this route, which takes {known}"))
    }
}

/// Deserialises the parameters that `T` has, and leaves the others in `given`.
fn take<T: DeserializeOwned>(given: &mut Map<String, Value>) -> Result<T, Invalid> {
    let mut others = Vec::new();
    let mut note = |path: serde_ignored::Path<'_>| others.push(path.to_string());
    let parsed = serde_path_to_error::deserialize(serde_ignored::Deserializer::new(&*given, &mut note));
    *given = others.iter().filter_map(|name| given.swap_remove_entry(name)).collect();
    parsed.map_err(|error| Invalid::field(&error.path().to_string(), error.inner()))
}

/// Two values of one parameter, as a list unless one of them is absent.
fn merge(earlier: Value, later: Value) -> Value {
    match (is_absent(&earlier), is_absent(&later)) {
        (true, _) => later,
        (_, true) => earlier,
        _ => {
            let mut all = items(earlier);
            all.extend(items(later));
            all.into()
        }
    }
}

impl<A: DeserializeOwned + IntoParams, B: DeserializeOwned + IntoParams> FromRequestParts<App> for Params<A, B> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Reply<Self> {
        Self::parse(&parts.uri, Map::new())
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct PageQuery {
    /// Items to return: 100 by default, and at most 5,000.
    #[serde(default, deserialize_with = "param_values::count::<_, { limits::PAGE }>")]
    limit: Option<usize>,
    /// Items to skip.
    #[serde(default, deserialize_with = "param_values::count::<_, { limits::OFFSET }>")]
    offset: Option<usize>,
}

impl PageQuery {
    pub fn limit_and_offset(&self) -> (usize, usize) {
        (self.limit.unwrap_or(100), self.offset.unwrap_or(0))
    }

    /// This page of a list that is in memory.
    pub fn listing<A, B>(&self, all: Vec<A>, item: impl FnMut(A) -> B) -> Listing<B> {
        let (limit, offset) = self.limit_and_offset();
        Listing { total: all.len(), items: all.into_iter().skip(offset).take(limit).map(item).collect() }
    }
}

/// A page of a longer list.
#[derive(Serialize, ToSchema)]
pub(super) struct Listing<T> {
    pub items: Vec<T>,
    pub total: usize,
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
