//! Converts source files from whatever encoding their authors saved them in.

use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::support::files;

/// Converts a text to UTF-8 without a byte-order mark. Also returns the name of its encoding, if that was not UTF-8.
pub fn to_utf8(bytes: Vec<u8>) -> (Vec<u8>, Option<&'static str>) {
    // A Python file that declares another encoding is left alone, since Python decodes it as declared.
    let declares =
        |line: &str| line.starts_with('#') && line.contains("coding") && !line.to_lowercase().contains("utf");
    if String::from_utf8_lossy(&bytes).lines().take(2).any(declares) {
        return (bytes, None);
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes, true);
    // An ambiguous text is guessed to be Korean, since the built-in problems come from a Korean judge.
    let (text, encoding, _) = detector.guess(Some(b"kr"), Utf8Detection::Allow).decode(&bytes);
    (text.into_owned().into_bytes(), (encoding != encoding_rs::UTF_8).then(|| encoding.name()))
}

pub fn text_of(path: &Path) -> Option<String> {
    Some(String::from_utf8_lossy(&to_utf8(files::read(path).ok()?).0).into_owned())
}

/// Normalises the line ends of a file that starts with `#!`, since a script with Windows line ends does not start.
pub fn as_script(bytes: Vec<u8>) -> Vec<u8> {
    files::decode(&bytes).ok().filter(|text| text.starts_with("#!")).map_or(bytes, String::into_bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn encodings_become_utf8() {
        assert_eq!(to_utf8(b"\xef\xbb\xbfa".to_vec()), (b"a".to_vec(), None));
        assert_eq!(to_utf8(b"# \xb0\xf8\xc1\xd6".to_vec()), ("# 공주".into(), Some("EUC-KR")));
        assert_eq!(to_utf8(b"\xff\xfea\0".to_vec()), (b"a".to_vec(), Some("UTF-16LE")));
        let declared = b"# coding: cp949\n# \xb0\xf8".to_vec();
        assert_eq!(to_utf8(declared.clone()).0, declared);
    }
}
