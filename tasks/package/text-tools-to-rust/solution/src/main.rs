mod distance;
mod json;
mod repeat;
mod serve;
mod wrap;

use json::Json;

fn main() -> std::io::Result<()> {
    serve::serve(entry)
}

fn entry(args: &[Json]) -> Result<Json, String> {
    match text(args.first(), "operation") {
        Ok("distance") => {
            let (from, to) = (text(args.get(1), "from")?, text(args.get(2), "to")?);
            Ok(number(distance::between(from, to)))
        }
        Ok("longestRepeat") => Ok(longest_repeat(text(args.get(1), "text")?)),
        Ok("suggest") => suggest(args),
        Ok("wrap") => {
            let lines = wrap::evenly(text(args.get(1), "text")?, count(args.get(2), "width", 72)?)?;
            Ok(Json::Array(lines.into_iter().map(Json::String).collect()))
        }
        _ => Err("RangeError: unknown operation".into()),
    }
}

fn longest_repeat(text: &str) -> Json {
    repeat::longest(text).map_or(Json::Null, |repeat| {
        let offsets = Json::Array(repeat.offsets.map(number).into());
        Json::Object(vec![
            ("passage".into(), Json::String(repeat.passage)),
            ("offsets".into(), offsets),
        ])
    })
}

fn suggest(args: &[Json]) -> Result<Json, String> {
    let word = text(args.get(1), "word")?;
    let Some(Json::Array(entries)) = args.get(2) else {
        return Err("TypeError: dictionary must be an array".into());
    };
    let mut seen = std::collections::HashSet::new();
    let mut ranked = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        let entry = text(Some(entry), &format!("dictionary[{index}]"))?;
        if seen.insert(entry) {
            ranked.push((entry, distance::between(word, entry)));
        }
    }
    ranked.sort_by_key(|&(_, distance)| distance);
    ranked.truncate(count(args.get(3), "limit", 3)?);

    let suggestions = ranked.into_iter().map(|(entry, distance)| {
        Json::Object(vec![
            ("word".into(), Json::String(entry.into())),
            ("distance".into(), number(distance)),
        ])
    });
    Ok(Json::Array(suggestions.collect()))
}

fn text<'a>(value: Option<&'a Json>, name: &str) -> Result<&'a str, String> {
    match value {
        Some(Json::String(text)) => Ok(text),
        _ => Err(format!("TypeError: {name} must be a string")),
    }
}

fn count(value: Option<&Json>, name: &str, default: usize) -> Result<usize, String> {
    match value {
        None => Ok(default),
        Some(&Json::Number(value)) if value.fract() == 0.0 => match value as usize {
            count @ 1..=1000 => Ok(count),
            _ => Err(format!("RangeError: {name} must be from 1 to 1000")),
        },
        _ => Err(format!("TypeError: {name} must be an integer")),
    }
}

fn number(value: usize) -> Json {
    Json::Number(value as f64)
}
