/// Edit distance by diagonals: for each number of edits, how far down each diagonal of the table it reaches.
/// The work grows with the square of the distance, not with the size of the table.
pub fn between(from: &str, to: &str) -> usize {
    let source: Vec<char> = from.chars().collect();
    let target: Vec<char> = to.chars().collect();
    let (rows, columns) = (source.len() as isize, target.len() as isize);

    // Diagonal d holds the cells (row, row + d). One spare entry stands at each end.
    let slot = |diagonal: isize| (diagonal + rows + 1) as usize;
    let mut reached = vec![isize::MIN; slot(columns) + 2];
    reached[slot(0)] = -1;
    let mut next = reached.clone();

    let mut edits = 0;
    loop {
        for diagonal in (-edits).max(-rows)..=edits.min(columns) {
            let at = slot(diagonal);
            let end = rows.min(columns - diagonal);
            let furthest = (reached[at].max(reached[at + 1]) + 1).max(reached[at - 1]);
            let mut row = furthest.min(end);
            while row < end && source[row as usize] == target[(row + diagonal) as usize] {
                row += 1;
            }
            next[at] = row;
        }
        if next[slot(columns - rows)] == rows {
            return edits as usize;
        }
        std::mem::swap(&mut reached, &mut next);
        edits += 1;
    }
}
