pub struct Repeat {
    pub passage: String,
    pub offsets: [usize; 2],
}

/// Once the suffixes are sorted, every longest repeat is the common prefix of two neighbours.
pub fn longest(text: &str) -> Option<Repeat> {
    let characters: Vec<char> = text.chars().collect();
    let mut suffixes: Vec<usize> = (0..characters.len()).collect();
    suffixes.sort_unstable_by_key(|&start| &characters[start..]);

    let (length, first) = suffixes
        .windows(2)
        .map(|pair| {
            let length = common_prefix(&characters[pair[0]..], &characters[pair[1]..]);
            (length, pair[0].min(pair[1]))
        })
        .filter(|&(length, _)| length > 0)
        .min_by_key(|&(length, first)| (std::cmp::Reverse(length), first))?;

    let passage = &characters[first..first + length];
    let second = (first + 1..characters.len()).find(|&at| characters[at..].starts_with(passage))?;
    Some(Repeat {
        passage: passage.iter().collect(),
        offsets: [first, second],
    })
}

fn common_prefix(left: &[char], right: &[char]) -> usize {
    left.iter().zip(right).take_while(|(a, b)| a == b).count()
}
