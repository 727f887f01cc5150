//! A graph of the first player's chances over a game, which stretches to any box.

/// Each value, from 0 to 1, stands in the middle of a column one unit wide.
pub(super) fn chances(values: &[f64]) -> String {
    let width = values.len();
    let height = |value: &f64| 100.0 * (1.0 - value);
    let points = (0_u32..).zip(values);
    let line: String = points
        .map(|(x, it)| format!(" {x}.5,{:.1}", height(it)))
        .collect();
    let [first, last] = [values.first(), values.last()].map(|it| it.map_or(50.0, height));
    format!(
        r#"<svg viewBox="0 0 {width} 100" preserveAspectRatio="none" role="img" aria-label="Chances over the game"><polygon points="0,100 0,{first:.1}{line} {width},{last:.1} {width},100"/><path d="M0 50h{width}"/></svg>"#
    )
}
