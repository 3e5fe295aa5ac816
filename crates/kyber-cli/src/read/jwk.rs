//! JSON Web Keys of the type AKP, as Web Crypto exports ML-KEM keys.

use serde_json::{Deserializer, Value};

use super::decoder::public_bytes;
use super::digits::INVISIBLE;
use super::record::{Body, Form, Record};
use super::{Algorithm, Alphabet, Kind, Problem, Result, Source, foreign};

/// All the file's objects, be they one after another, in an array, or in a JWK Set.
pub fn objects(source: &mut Source) -> Result<Vec<Value>> {
    source.find(1, |_| None)?;
    let text = String::from_utf8_lossy(source.window()).replace(INVISIBLE, " ");
    let mut objects = Vec::new();
    for value in Deserializer::from_str(&text).into_iter::<Value>() {
        // Such an error gives the line and the column, and quotes nothing.
        let value = value.map_err(|error| Problem::unexpected(format!("invalid JSON: {error}")))?;
        match value.get("keys").unwrap_or(&value).as_array() {
            Some(keys) => objects.extend_from_slice(keys),
            None => objects.push(value),
        }
    }
    Ok(objects)
}

pub fn record(jwk: &Value) -> Result<Record> {
    let [kty, alg] = ["kty", "alg"].map(|name| jwk[name].as_str().unwrap_or_default());
    let Some(algorithm) =
        alg.parse().ok().filter(|set: &Algorithm| kty == "AKP" && set.is_ml_kem())
    else {
        let cause = "this is JSON, but no key: it lacks \"kty\": \"AKP\" or an \"alg\" of ML-KEM";
        let foreign = foreign::of_label(kty).or(foreign::of_label(alg));
        return Err(foreign.map_or(Problem::unexpected(cause), |format| format.problem("this JWK")));
    };
    let member = |name: &str| {
        let bytes = jwk[name].as_str().and_then(|text| Alphabet::Base64Url.decode(text.as_bytes()));
        bytes.ok_or_else(|| Problem::unexpected(format!("the key has no \"{name}\" in base64url")))
    };
    let record = |kind, bytes| Record::new(kind, Form::Raw(algorithm), Body::Bytes(bytes));
    if jwk["priv"].is_null() {
        return record(Kind::PublicKey, member("pub")?);
    }
    let (private, stated) = (record(Kind::PrivateKey, member("priv")?)?, member("pub")?);
    // An invalid private key is left for the decoder to explain.
    if public_bytes(&private).is_some_and(|derived| derived != stated) {
        return Err(Problem::damaged(
            "the key is inconsistent: \"pub\" does not belong to \"priv\"",
        ));
    }
    Ok(private)
}
