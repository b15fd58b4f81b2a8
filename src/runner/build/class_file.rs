//! Parses just enough of a JVM class file (JVMS chapter 4) to find `main`, to see what the class uses, and to redirect
//! its `System.exit` to the warm runner.

use std::borrow::Cow;

use super::servers::HOST_CLASS;

/// The classes in these packages keep no state from one case to the next and reach nothing outside it, except for
/// `UNSAFE_PREFIXES`.
const SAFE_PACKAGES: [&str; 11] = [
    "java/lang",
    "java/util",
    "java/io",
    "java/math",
    "java/text",
    "java/util/function",
    "java/util/stream",
    "java/util/regex",
    "java/time",
    "java/nio",
    "java/awt/geom",
];
/// These classes and members are safe wherever they lie.
#[rustfmt::skip]
const SAFE_PREFIXES: &[&str] = &[
    "kotlin/", "java/awt/Point", "java/nio/charset/", "java/util/concurrent/atomic/", "java/util/concurrent/Concurrent",
    "java/util/concurrent/Linked", "java/lang/runtime/", "java/lang/invoke/LambdaMetafactory",
    "java/lang/invoke/StringConcatFactory", "java/lang/reflect/Array.", "java/lang/Runtime.getRuntime",
    "java/lang/Runtime.maxMemory", "java/lang/Runtime.totalMemory", "java/lang/Runtime.freeMemory",
    "java/lang/Thread.getStackTrace", "java/lang/Thread.getName", "java/util/concurrent/ThreadLocalRandom",
    "java/util/concurrent/ArrayBlockingQueue", "java/util/concurrent/TimeUnit", "java/security/SecureRandom", "[",
];
#[rustfmt::skip]
const UNSAFE_PREFIXES: &[&str] = &[
    "java/lang/Runtime.", "java/lang/Process", "java/lang/ClassLoader", "java/lang/Class.for", "java/lang/Class.getDecl",
    "java/lang/Class.getMethod", "java/lang/Class.getField", "java/lang/Class.getRes", "java/lang/ThreadGroup",
    "java/lang/Thread.setDefault", "java/lang/Thread.get", "java/lang/Thread.active", "java/lang/Thread.ofVirtual",
    "java/lang/Thread.startVirtual", "java/lang/System.setP", "java/lang/System.clear", "java/lang/System.getProperties",
    "java/lang/System.setSec", "java/lang/System.load", "java/lang/System.console", "java/lang/System.inherited",
    "java/io/FileDescriptor", "java/util/Timer", "java/util/Locale.set",
    "java/util/TimeZone.set", "java/util/ServiceLoader",
];

#[derive(Clone, Copy)]
enum Constant<'a> {
    Text(&'a [u8]),
    Class(u16),
    /// A reference to a field or a method. `offset` is where its `class` index is stored in the file.
    Member {
        class: u16,
        name_and_type: u16,
        offset: usize,
    },
    NameAndType(u16),
    Other,
}

pub struct ClassFile<'a> {
    bytes: &'a [u8],
    constants: Vec<Constant<'a>>,
    constants_end: usize,
    /// The class's internal name, such as `java/lang/String`.
    pub name: String,
    /// The constant pool indices of the superclass and the interfaces.
    parents: Vec<u16>,
    pub has_main: bool,
}

struct Cursor<'a> {
    bytes: &'a [u8],
    offset: usize,
}

impl<'a> Cursor<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.offset += length;
        self.bytes.get(self.offset - length..self.offset)
    }

    fn number(&mut self) -> Option<u16> {
        Some(u16::from_be_bytes(self.take(2)?.try_into().ok()?))
    }

    /// Reads a table of fields or methods, and returns the flags, name index and descriptor index of each.
    fn members(&mut self) -> Option<Vec<[u16; 3]>> {
        let mut members = Vec::new();
        for _ in 0..self.number()? {
            members.push([self.number()?, self.number()?, self.number()?]);
            for _ in 0..self.number()? {
                let length = u32::from_be_bytes(self.take(6)?[2..].try_into().ok()?);
                self.take(length as usize)?;
            }
        }
        Some(members)
    }

    fn constants(&mut self) -> Option<Vec<Constant<'a>>> {
        let count = usize::from(self.number()?);
        let mut constants = vec![Constant::Other];
        while constants.len() < count {
            let tag = self.take(1)?[0];
            constants.push(match tag {
                1 => Constant::Text(self.number().and_then(|length| self.take(length.into()))?),
                7 => Constant::Class(self.number()?),
                9..=11 => {
                    Constant::Member { offset: self.offset, class: self.number()?, name_and_type: self.number()? }
                }
                12 => Constant::NameAndType([self.number()?, self.number()?][0]),
                8 | 16 | 19 | 20 => self.take(2).map(|_| Constant::Other)?,
                15 => self.take(3).map(|_| Constant::Other)?,
                3 | 4 | 17 | 18 => self.take(4).map(|_| Constant::Other)?,
                5 | 6 => self.take(8).map(|_| Constant::Other)?,
                _ => return None,
            });
            // A long or a double takes two entries of the constant pool.
            if matches!(tag, 5 | 6) {
                constants.push(Constant::Other);
            }
        }
        Some(constants)
    }
}

impl<'a> ClassFile<'a> {
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        const STATIC: u16 = 0x0008;
        let mut cursor = Cursor { bytes, offset: 8 };
        let constants = cursor.constants().filter(|constants| constants.len() < usize::from(u16::MAX) - 2)?;
        let (constants_end, name, parents) = (cursor.offset, String::new(), Vec::new());
        let mut class = Self { bytes, constants, constants_end, name, parents, has_main: false };
        cursor.take(2)?;
        class.name = class.text(cursor.number()?).into_owned();
        class.parents.push(cursor.number()?);
        for _ in 0..cursor.number()? {
            class.parents.push(cursor.number()?);
        }
        cursor.members()?;
        // From Java 25, `main` may also be an instance method, or take no arguments.
        let is_relaxed = u16::from_be_bytes([bytes[6], bytes[7]]) >= 69;
        class.has_main = cursor.members()?.into_iter().any(|[flags, name, descriptor]| {
            class.text(name) == "main"
                && (is_relaxed || flags & STATIC != 0 && class.text(descriptor) == "([Ljava/lang/String;)V")
        });
        Some(class)
    }

    /// Returns the text constant at `index`, or the name of the class or member there.
    fn text(&self, index: u16) -> Cow<'a, str> {
        let at = |index: u16| self.constants.get(usize::from(index)).copied();
        let named = match at(index) {
            Some(Constant::Class(name) | Constant::NameAndType(name)) => at(name),
            other => other,
        };
        if let Some(Constant::Text(bytes)) = named { String::from_utf8_lossy(bytes) } else { "".into() }
    }

    /// Lists each field or method that is used, as `class.name`, with the file offset of its class index.
    fn members_used(&self) -> impl Iterator<Item = (String, usize)> {
        self.constants.iter().filter_map(|&constant| match constant {
            Constant::Member { class, name_and_type, offset } => {
                Some((format!("{}.{}", self.text(class), self.text(name_and_type)), offset))
            }
            _ => None,
        })
    }

    /// Returns a class or member that makes this class unsafe in a reused JVM, because it could outlast a case or
    /// bypass the host's streams.
    pub fn uncontainable_use(&self, own_classes: &[&str]) -> Option<String> {
        let is_safe = |used: &str| {
            let class = used.split('.').next().unwrap_or(used);
            let package = class.rsplit_once('/').map_or("", |(package, _)| package);
            let is_listed = |prefixes: &[&str]| prefixes.iter().any(|prefix| used.starts_with(prefix));
            own_classes.contains(&class)
                || is_listed(SAFE_PREFIXES)
                || SAFE_PACKAGES.contains(&package) && !is_listed(UNSAFE_PREFIXES)
        };
        let parents = self.parents.iter().map(|&parent| self.text(parent).into_owned());
        let mut used = self.members_used().map(|(member, _)| member).chain(parents);
        used.find(|used| !is_safe(used)).map(|used| used.replace('/', "."))
    }

    /// Returns a copy of the class file in which `System.exit` calls the host's `exit`. Two constants are added to name
    /// the host.
    pub fn with_exit_redirected(&self) -> Vec<u8> {
        let count = self.constants.len() as u16;
        let mut bytes = self.bytes[..self.constants_end].to_vec();
        bytes[8..10].copy_from_slice(&(count + 2).to_be_bytes());
        for (_, offset) in self.members_used().filter(|(member, _)| member == "java/lang/System.exit") {
            bytes[offset..offset + 2].copy_from_slice(&(count + 1).to_be_bytes());
        }
        let host = HOST_CLASS.replace('.', "/");
        let added: [&[u8]; 5] = [&[1], &(host.len() as u16).to_be_bytes(), host.as_bytes(), &[7], &count.to_be_bytes()];
        [&bytes[..], &added.concat(), &self.bytes[self.constants_end..]].concat()
    }
}
