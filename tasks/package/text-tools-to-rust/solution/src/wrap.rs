/// Chooses the breaks from the words' widths alone, and builds only the lines that it keeps.
pub fn evenly(text: &str, width: usize) -> Result<Vec<String>, String> {
    let words: Vec<&str> = text
        .split([' ', '\t', '\r', '\n'])
        .filter(|word| !word.is_empty())
        .collect();
    let widths: Vec<usize> = words.iter().map(|word| word.chars().count()).collect();
    if let Some(index) = widths.iter().position(|&columns| columns > width) {
        let word = words[index];
        return Err(format!(
            "RangeError: \"{word}\" does not fit in {width} columns"
        ));
    }

    let count = words.len();
    let mut costs = vec![usize::MAX; count + 1];
    let mut breaks = vec![count; count];
    costs[count] = 0;
    for start in (0..count).rev() {
        let mut letters = 0;
        for end in start + 1..=count {
            letters += widths[end - 1];
            let Some(spare) = width.checked_sub(letters + end - start - 1) else {
                break;
            };
            let cost = costs[end] + if end == count { 0 } else { spare * spare };
            if cost <= costs[start] {
                costs[start] = cost;
                breaks[start] = end;
            }
        }
    }

    let mut lines = Vec::new();
    let mut start = 0;
    while start < count {
        lines.push(words[start..breaks[start]].join(" "));
        start = breaks[start];
    }
    Ok(lines)
}
