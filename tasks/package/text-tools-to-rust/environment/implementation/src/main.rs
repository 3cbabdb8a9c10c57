mod json;
mod serve;

use json::Json;

fn main() -> std::io::Result<()> {
    serve::serve(entry)
}

/// Port ../../original/entry.js here. The first argument names the operation.
fn entry(_args: &[Json]) -> Result<Json, String> {
    Err("Error: not ported yet".into())
}
