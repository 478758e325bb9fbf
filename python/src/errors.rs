//! The library's errors and warnings, as Python's.

use pyo3::prelude::*;

pub fn exception(error: gridrule::Error) -> PyErr {
    Python::attach(|py| {
        let spans = error.spans().iter().map(|own| {
            (own.file.clone(), own.start.0, own.start.1, own.end.0, own.end.1, own.label.clone())
        });
        let class = if error.is_unmet_requirement() { "UnmetRequirement" } else { "Error" };
        let parts = (error.to_string(), error.code(), error.message(), Vec::from_iter(spans));
        let made = || py.import("gridrule._errors")?.getattr(class)?.call1(parts);
        made().map_or_else(|other| other, PyErr::from_value)
    })
}

/// The Python side raises them, as it knows whose line to blame.
pub fn texts(warnings: impl IntoIterator<Item = gridrule::Warning>) -> Vec<String> {
    warnings.into_iter().map(|warning| warning.to_string()).collect()
}
