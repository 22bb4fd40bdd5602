//! The text form of a report that has no layout of its own: its JSON structure as indented lines.

use std::fmt;

use serde::Serialize;
use serde_json::Value;

#[derive(Serialize)]
#[serde(transparent)]
pub struct Outline<R>(pub R);

impl<R: Serialize> fmt::Display for Outline<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_lines(&serde_json::to_value(&self.0).map_err(|_| fmt::Error)?, 0, f)
    }
}

fn write_lines(value: &Value, depth: usize, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let entries: Vec<(String, &Value)> = match value {
        Value::Object(fields) => fields.iter().map(|(key, value)| (key.clone(), value)).collect(),
        _ => value.as_array().into_iter().flatten().zip(0..).map(|(item, index)| (index.to_string(), item)).collect(),
    };
    for (key, value) in entries {
        write!(f, "{}{key}:", "  ".repeat(depth))?;
        match on_one_line(value) {
            Some(line) => writeln!(f, " {line}")?,
            None => {
                writeln!(f)?;
                write_lines(value, depth + 1, f)?;
            }
        }
    }
    Ok(())
}

/// `value` as a single line. `None` if it contains an object with fields, which needs lines of its own.
fn on_one_line(value: &Value) -> Option<String> {
    match value {
        Value::Object(fields) => fields.is_empty().then(|| "none".to_owned()),
        Value::Array(items) => {
            items.iter().map(on_one_line).collect::<Option<Vec<_>>>().map(|items| format!("({})", items.join(", ")))
        }
        Value::Number(number) => number.as_f64().map(|number| super::rounded(number).to_string()),
        Value::Null => Some("none".to_owned()),
        other => Some(other.to_string()),
    }
}
