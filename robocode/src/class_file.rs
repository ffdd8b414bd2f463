//! Reading and writing Java's class files, whose layout is in chapter 4 of the specification of its virtual machine.

use std::borrow::Cow;

/// A magic number and a version come before the count of constants.
const HEAD: usize = 8;
const JAVA_8: [u8; HEAD] = [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 52];

// The tags of constants.
const UNUSED: u8 = 0;
const UTF8: u8 = 1;
const LONG: u8 = 5;
const DOUBLE: u8 = 6;
const CLASS: u8 = 7;
const STRING: u8 = 8;
const METHOD: u8 = 10;
const NAME_AND_TYPE: u8 = 12;
const METHOD_HANDLE: u8 = 15;
const METHOD_TYPE: u8 = 16;
const MODULE: u8 = 19;
const PACKAGE: u8 = 20;

// Instructions.
const LOAD_CONSTANT: u8 = 0x13;
const INVOKE: u8 = 0xb6;
const RETURN: u8 = 0xb0;

// Flags.
const STATIC: u16 = 0x08;
const FINAL: u16 = 0x10;
const SUPER: u16 = 0x20;
const ABSTRACT: u16 = 0x400;

/// Its tag and its body.
type Constant<'a> = (u8, &'a [u8]);

/// What a class says of itself.
pub struct Heading {
    /// The class that it extends, with slashes for dots.
    pub parent: String,
    pub is_abstract: bool,
}

pub fn heading(class: &[u8]) -> Option<Heading> {
    let (constants, rest) = constants(class)?;
    let body_of = |reference: &[u8]| Some(constants.get(usize::from(number(reference)?))?.1);
    // The flags come first, then the class itself, and then its parent.
    let (flags, parent) = (number(rest.get(..2)?)?, body_of(body_of(rest.get(4..6)?)?)?);
    Some(Heading { parent: String::from_utf8_lossy(parent).into(), is_abstract: flags & ABSTRACT != 0 })
}

/// Every text among its constants, and so the name of each class that it uses. A file that is no class has none.
pub fn texts(class: &[u8]) -> Vec<Cow<'_, str>> {
    let constants = constants(class).unwrap_or_default().0.into_iter();
    constants.filter(|(tag, _)| *tag == UTF8).map(|(_, body)| String::from_utf8_lossy(body)).collect()
}

/// `class`, with `reword` applied to every text among its constants. All else refers to those by number.
pub fn reworded(class: &[u8], reword: impl Fn(&str) -> String) -> Option<Vec<u8>> {
    let (constants, rest) = constants(class)?;
    let mut out = class[..HEAD + 2].to_vec();
    for (tag, body) in constants {
        match tag {
            UNUSED => {}
            UTF8 => out.extend(utf8(&reword(str::from_utf8(body).ok()?))),
            _ => out.extend([&[tag], body].concat()),
        }
    }
    Some([&out, rest].concat())
}

/// The constants of `class` by their numbers, and all that follows them.
fn constants(class: &[u8]) -> Option<(Vec<Constant<'_>>, &[u8])> {
    let mut rest = class.get(HEAD..).filter(|_| class.starts_with(&JAVA_8[..4]))?;
    let count = number(rest.split_off(..2)?)?;
    let mut constants: Vec<Constant<'_>> = vec![(UNUSED, &[])];
    while constants.len() < count.into() {
        let tag = *rest.split_off_first()?;
        let size = match tag {
            UTF8 => number(rest.split_off(..2)?)?,
            LONG | DOUBLE => 8,
            CLASS | STRING | METHOD_TYPE | MODULE | PACKAGE => 2,
            METHOD_HANDLE => 3,
            _ => 4,
        };
        constants.push((tag, rest.split_off(..size.into())?));
        if matches!(tag, LONG | DOUBLE) {
            constants.push((UNUSED, &[]));
        }
    }
    Some((constants, rest))
}

/// The class `name`, whose only member is `static String text()`. That returns `pages`, joined.
pub fn of_text(name: &str, pages: &[&str]) -> Vec<u8> {
    let mut pool = Pool::default();
    let [this, parent, string] =
        [name, "java/lang/Object", "java/lang/String"].map(|name| pool.named(CLASS, name));
    let signature = [pool.text("concat"), pool.text("(Ljava/lang/String;)Ljava/lang/String;")];
    let signature = pool.add(NAME_AND_TYPE, &signature);
    let concat = pool.add(METHOD, &[string, signature]);

    let mut code = tagged(LOAD_CONSTANT, &[pool.named(STRING, "")]);
    for page in pages {
        code.extend(tagged(LOAD_CONSTANT, &[pool.named(STRING, page)]));
        code.extend(tagged(INVOKE, &[concat]));
    }
    code.push(RETURN);
    let (stack, locals, none) = (2, 0, 0);
    let body = [words(&[stack, locals]), sized(&code), words(&[none, none])].concat();
    let method = words(&[STATIC, pool.text("text"), pool.text("()Ljava/lang/String;"), 1, pool.text("Code")]);

    let (interfaces, fields, methods, attributes) = (0, 0, 1, 0);
    let class = words(&[FINAL | SUPER, this, parent, interfaces, fields, methods]);
    [JAVA_8.into(), words(&[pool.count + 1]), pool.bytes, class, method, sized(&body), words(&[attributes])]
        .concat()
}

/// The constants of a class that is being written. Each method returns the number of the one that it adds.
#[derive(Default)]
struct Pool {
    bytes: Vec<u8>,
    count: u16,
}

impl Pool {
    fn text(&mut self, text: &str) -> u16 {
        self.push(&utf8(text))
    }

    fn named(&mut self, tag: u8, text: &str) -> u16 {
        let text = self.text(text);
        self.add(tag, &[text])
    }

    fn add(&mut self, tag: u8, others: &[u16]) -> u16 {
        self.push(&tagged(tag, others))
    }

    fn push(&mut self, constant: &[u8]) -> u16 {
        self.bytes.extend(constant);
        self.count += 1;
        self.count
    }
}

fn number(bytes: &[u8]) -> Option<u16> {
    bytes.try_into().ok().map(u16::from_be_bytes)
}

fn words(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_be_bytes()).collect()
}

fn tagged(tag: u8, numbers: &[u16]) -> Vec<u8> {
    [vec![tag], words(numbers)].concat()
}

fn utf8(text: &str) -> Vec<u8> {
    [tagged(UTF8, &[text.len() as u16]), text.into()].concat()
}

fn sized(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_be_bytes(), bytes].concat()
}
