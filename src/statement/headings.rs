//! Knows the titles that judges give to the sections of a statement.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Title {
    Legend,
    Input,
    Constraints,
    Output,
    Interaction,
    /// The heading above all samples, below which a plain "Input" starts a sample.
    Examples,
    SampleInput,
    SampleOutput,
    /// Notes, scoring and the like, which promise nothing about every input.
    Aside,
}

impl Title {
    pub fn of(text: &str, is_among_examples: bool) -> Option<Self> {
        if text.len() > 80 {
            return None;
        }
        let text = text.to_lowercase().replace("copy", "").replace("복사", "");
        let letters = String::from_iter(text.chars().filter(|letter| letter.is_alphabetic()));
        let is_sample = is_among_examples || text.contains(char::is_numeric);
        Some(match &*letters {
            "input" | "входныеданные" | "입력" if is_sample => Self::SampleInput,
            "output" | "выходныеданные" | "출력" if is_sample => Self::SampleOutput,
            "sampleinput" | "exampleinput" | "inputexample" | "예제입력" | "入力例" => Self::SampleInput,
            "sampleoutput" | "exampleoutput" | "outputexample" | "예제출력" | "出力例" => Self::SampleOutput,
            "problem" | "problemstatement" | "statement" | "description" | "문제" | "問題文" => Self::Legend,
            "input" | "inputs" | "inputformat" | "inputspecification" | "inputdata" | "inputsection"
            | "inputandoutput" => Self::Input,
            "입력" | "入力" | "входныеданные" | "输入格式" | "entrée" | "eingabe" | "entrada" | "indata" => {
                Self::Input
            }
            "constraints" | "constraint" | "limits" | "inputconstraints" | "제한" | "制約" | "ограничения" => {
                Self::Constraints
            }
            "output" | "outputs" | "outputformat" | "outputspecification" | "outputdata" | "outputsection" => {
                Self::Output
            }
            "출력" | "出力" | "выходныеданные" | "输出格式" | "sortie" | "ausgabe" | "salida" | "utdata" => {
                Self::Output
            }
            "interaction" | "interactionprotocol" | "인터랙션" => Self::Interaction,
            "example" | "examples" | "sample" | "samples" | "пример" | "примеры" => Self::Examples,
            "note"
            | "notes"
            | "hint"
            | "explanation"
            | "scoring"
            | "subtasks"
            | "partialscore"
            | "hacks"
            | "hackformat"
            | "hacksformat"
            | "힌트"
            | "노트"
            | "출처"
            | "서브태스크"
            | "примечание" => Self::Aside,
            _ => return None,
        })
    }
}
