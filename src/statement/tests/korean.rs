use super::in_prose;

const COUNT: &str = "첫째 줄에 화분의 개수 K(2 ≤ K ≤ 70)가 주어집니다.";

fn after_count(story: &str, rest: &str, sample: &str) -> String {
    in_prose(story, &format!("{COUNT} {rest}"), &[sample])
}

#[test]
fn a_promise_beside_a_permission_is_kept() {
    let rest = "둘째 줄에 깊이를 나타내는 K개의 정수가 주어진다. 깊이는 3 이상 90 이하이다. 깊이는 모두 다르고, 화분이 비어 있을 수도 있다.";
    assert_eq!(after_count("", rest, "5/3 9 8 7 4"), "K / a[K] / 2 <= K <= 70 / 3 <= a <= 90 / distinct(a)");
}

#[test]
fn a_list_is_not_read_as_a_few_names_to_save_a_mark() {
    let rest = "둘째 줄에 K개의 정수가 주어진다. 각 수는 3 이상 90 이하이다.";
    let spec = after_count("깊이는 서로 다른 정수로 잰다.", rest, "5/3 9 8 7 4");
    assert!(spec.starts_with("K / a[K]"), "{spec}");
}

#[test]
fn an_assumption_is_a_rule_or_a_mark() {
    let grid = "다음 K개의 줄에 K개의 숫자로 밭이 주어진다. 0은 흙, 1은 돌이다.";
    let spec = after_count("", &format!("{grid} (1, K)와 (K, 1)은 항상 1이라고 가정한다."), "3/001/000/100");
    assert!(spec.contains(r#"a[1][K] == "1" / a[K][1] == "1""#) && !spec.contains("# guess"), "{spec}");
    let spec = after_count("", &format!("{grid} 돌은 한데 모여 있다고 가정하자."), "3/011/000/000");
    assert!(spec.contains("not read: \"돌은"), "{spec}");
}

#[test]
fn a_bound_on_the_answer_is_marked() {
    let spec = in_prose("정답은 5,000을 넘지 않는다.", "첫째 줄에 자연수 K가 주어진다.", &["3"]);
    assert!(spec.contains("not read: \"정답은") && !spec.contains("K <= 5000"), "{spec}");
}

#[test]
fn commands_may_be_listed_in_the_story() {
    let story = "- plant X: 깊이 X에 심는 명령이다.\n- dig: 하나를 캐서 출력한다.";
    let rest = "다음 K개의 줄에 명령이 하나씩 주어진다. 주어지는 정수는 2~40이다.";
    assert_eq!(
        after_count(story, rest, "2/plant 5/dig"),
        r#"K / K times: / >either: / >>"plant" X / >>"dig" / 2 <= K <= 70 / 2 <= X <= 40"#
    );
}

#[test]
fn bounds_after_the_full_stop_survive_the_next_sentence() {
    let input =
        "각 테스트 케이스는 한 줄로 이루어져 있고, P와 Q가 주어진다. (1 ≤ P, Q ≤ 7) 입력의 끝에는 0이 2개 주어진다.";
    assert_eq!(in_prose("", input, &["1 2/3 4/0 0"]), r#"until "0 0": / >P Q / 1 <= P, Q <= 7"#);
}
