//! A font draws a radical and the character of the same shape with one glyph, and many PDFs name
//! the radical.

use unicode_normalization::UnicodeNormalization;

const FIRST_OF_SUPPLEMENT: char = '\u{2e80}';
/// Unicode's Equivalent_Unified_Ideograph for each radical from U+2E80 to U+2EF3. Two have none,
/// and stay.
const SUPPLEMENT: &str = "⺀厂乛乚乙亻冂𠘨刀刂卜㔾小小兀尣尢𡯂巳幺彑彐忄心扌攵⺚旡日月歺母民氵氺灬爫爫丬牛\
    犭王𤴔目示礻𥫗糹纟罓罒㓁冗𦉫羊𦍌𦍋耂肀聿肉𦥑艹艹艹虎衤覀西见角𧢲讠贝𧾷车辶辶辶邑\
    钅長镸长门𨸏阝雨青韦页风飞食𩙿飠饣𩠐马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟";
/// Common characters that only traditional Chinese has.
const TRADITIONAL: &str = "們這說來對會為與學體國點關應發經實當從將";

/// The characters that a few Kangxi radicals stand for depend on the font's language.
#[derive(Clone, Copy)]
pub enum Writing {
    Simplified,
    Traditional,
    Japanese,
}

impl Writing {
    pub fn of(text: &str) -> Self {
        if text.contains(|c| matches!(c, '\u{3041}'..='\u{3096}' | '\u{30a1}'..='\u{30fa}')) {
            Self::Japanese
        } else if text.contains(|c: char| !c.is_ascii() && TRADITIONAL.contains(c)) {
            Self::Traditional
        } else {
            Self::Simplified
        }
    }

    pub fn character_for(self, radical: char) -> char {
        match (radical, self) {
            ('\u{2f3e}', Self::Simplified) => '户',
            ('\u{2f3e}', Self::Japanese) => '戸',
            ('\u{2fad}', _) => '青',
            ('\u{2fc8}', Self::Simplified | Self::Japanese) => '黄',
            ('\u{2fca}', Self::Japanese) => '黒',
            (FIRST_OF_SUPPLEMENT..='\u{2ef3}', _) => SUPPLEMENT
                .chars()
                .nth(radical as usize - FIRST_OF_SUPPLEMENT as usize)
                .unwrap_or(radical),
            _ => radical.nfkc().next().unwrap_or(radical),
        }
    }
}

pub fn is_radical(c: char) -> bool {
    matches!(c, FIRST_OF_SUPPLEMENT..='\u{2fdf}')
}
