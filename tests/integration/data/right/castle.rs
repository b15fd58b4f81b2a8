use std::collections::VecDeque;

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut numbers: Vec<usize> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let (n, m, t, mut best) = (numbers[0], numbers[1], numbers[2], 1 << 30);
    let mut waiting: VecDeque<(usize, usize, usize)> = VecDeque::from([(0, 0, 0)]);
    while let Some((r, c, hours)) = waiting.pop_front() {
        if r >= n || c >= m || numbers[3 + r * m + c] == 1 {
            continue;
        }
        let rest = n - 1 - r + m - 1 - c;
        if std::mem::replace(&mut numbers[3 + r * m + c], 1) == 2 || rest == 0 {
            best = (hours + rest).min(best);
        }
        waiting.extend([(r + 1, c), (r.wrapping_sub(1), c), (r, c + 1), (r, c.wrapping_sub(1))].map(|(r, c)| (r, c, hours + 1)));
    }
    println!("{}", if best <= t { best.to_string() } else { "Fail".to_owned() });
}
