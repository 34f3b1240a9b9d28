//! PDFs written by hand, by the specification. They use Helvetica, which every reader has.

/// Codes 1 and 2 are the ligatures fi and ffl.
const FONT: &str = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica\
    /Encoding<</BaseEncoding/WinAnsiEncoding/Differences[1/fi/ffl]>>>>";
const CATALOG: usize = 1;
const PAGE_TREE: usize = 2;
pub const IMAGE: &str = "q 500 0 0 700 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q";

pub struct Pdf {
    /// Object 1 is the first.
    objects: Vec<String>,
    pages: Vec<usize>,
    in_catalog: String,
    in_trailer: String,
}

/// A content stream's operators for one line of ten-point text. `y` counts down from the top.
pub fn line(x: u32, y: u32, text: &str) -> String {
    format!("BT /F 10 Tf {x} {} Td ({text}) Tj ET\n", 792 - y)
}

/// Each text is a page, and each of its lines stands by itself.
pub fn pdf(pages: &[&str]) -> Vec<u8> {
    Pdf::with_texts(pages).bytes()
}

impl Pdf {
    pub fn new() -> Self {
        Self {
            objects: vec![String::new(); 2],
            pages: Vec::new(),
            in_catalog: String::new(),
            in_trailer: String::new(),
        }
    }

    pub fn with_texts(pages: &[&str]) -> Self {
        let content = |page: &str| {
            (1..)
                .zip(page.lines())
                .map(|(row, text)| line(72, 40 * row, text))
                .collect::<String>()
        };
        pages
            .iter()
            .fold(Self::new(), |pdf, page| pdf.page(&content(page)))
    }

    pub fn page(self, content: &str) -> Self {
        self.page_with(content, "")
    }

    /// Gives the last page these annotations, each a dictionary.
    pub fn annotated(mut self, annotations: &str) -> Self {
        let page = self.pages.last().unwrap();
        self.objects[page - 1].insert_str("<<".len(), &format!("/Annots[{annotations}]"));
        self
    }

    /// Two to the power of sixty forms draw nothing, which no reader finishes.
    pub fn endless_page(mut self) -> Self {
        let form = |inner: &str| format!("/Subtype/Form/BBox[0 0 9 9]/Resources<<{inner}>>");
        let mut last = self.stream(&form(""), "");
        for _ in 0..30 {
            last = self.stream(
                &form(&format!("/XObject<</X {last} 0 R>>")),
                "/X Do /X Do /X Do /X Do",
            );
        }
        self.page_with("/X Do", &format!("/XObject<</X {last} 0 R>>"))
    }

    /// Each has a title, a page from 1, and children. Every other one leads there by a name.
    pub fn bookmarks(mut self, all: &[Bookmark]) -> Self {
        let mut next = String::new();
        let mut names = String::new();
        for (title, page, children) in all.iter().rev() {
            let mut first = String::new();
            for (title, page) in children.iter().rev() {
                names.insert_str(0, &format!("({title})[{} 0 R/Fit]", self.pages[page - 1]));
                let child = self.add(format!(
                    "<</Title({title})/A<</S/GoTo/D({title})>>{}>>",
                    first.replace("First", "Next")
                ));
                first = format!("/First {child} 0 R");
            }
            let own = self.add(format!(
                "<</Title({title})/Dest[{} 0 R/Fit]{first}{next}>>",
                self.pages[page - 1]
            ));
            next = format!("/Next {own} 0 R");
        }
        self.in_catalog = format!(
            "/Outlines<<{}>>/Names<</Dests<</Names[{names}]>>>>",
            next.replace("Next", "First")
        );
        self
    }

    /// With check values that the empty password doesn't give.
    pub fn locked(mut self) -> Self {
        let check = "ab".repeat(32);
        let encryption = self.add(format!(
            "<</Filter/Standard/V 1/R 2/P -4/O<{check}>/U<{check}>>>"
        ));
        self.in_trailer = format!("/Encrypt {encryption} 0 R/ID[<{check}><{check}>]");
        self
    }

    pub fn bytes(mut self) -> Vec<u8> {
        let kids: String = self
            .pages
            .iter()
            .map(|page| format!("{page} 0 R "))
            .collect();
        self.objects[CATALOG - 1] =
            format!("<</Type/Catalog/Pages {PAGE_TREE} 0 R{}>>", self.in_catalog);
        self.objects[PAGE_TREE - 1] =
            format!("<</Type/Pages/Kids[{kids}]/Count {}>>", self.pages.len());
        let mut file = "%PDF-1.4\n".to_owned();
        let mut table = "0000000000 65535 f \n".to_owned();
        for (number, object) in (1..).zip(&self.objects) {
            table += &format!("{:010} 00000 n \n", file.len());
            file += &format!("{number} 0 obj\n{object}\nendobj\n");
        }
        let size = self.objects.len() + 1;
        let start = file.len();
        let trailer = format!("<</Size {size}/Root {CATALOG} 0 R{}>>", self.in_trailer);
        format!("{file}xref\n0 {size}\n{table}trailer\n{trailer}\nstartxref\n{start}\n%%EOF\n")
            .into_bytes()
    }

    fn page_with(mut self, content: &str, resources: &str) -> Self {
        let content = self.stream("", content);
        let keys = format!(
            "/MediaBox[0 0 612 792]/Contents {content} 0 R/Resources<</Font<</F \
             {FONT}>>{resources}>>"
        );
        let page = self.add(format!("<</Type/Page/Parent {PAGE_TREE} 0 R{keys}>>"));
        self.pages.push(page);
        self
    }

    fn stream(&mut self, keys: &str, content: &str) -> usize {
        self.add(format!(
            "<<{keys}/Length {}>>\nstream\n{content}\nendstream",
            content.len()
        ))
    }

    fn add(&mut self, object: String) -> usize {
        self.objects.push(object);
        self.objects.len()
    }
}

type Bookmark<'a> = (&'a str, usize, &'a [(&'a str, usize)]);
