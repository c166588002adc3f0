//! A CSV of names and repositories, as a spreadsheet or a classroom service saves it.

use std::path::Path;

use anyhow::{Context, bail};
use labyrinth_plumbing::read_text;

const MAX_BYTES: u64 = 10 << 20;
const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];

// Headings in lower case without punctuation, the likeliest first.
const NAME_HEADINGS: &[&str] = &[
    "name",
    "studentname",
    "fullname",
    "student",
    "teamname",
    "team",
    "groupname",
    "group",
    "entry",
    "participant",
    "rosteridentifier",
    "githubusername",
    "username",
    "login",
    "user",
    "identifier",
    "email",
    "studentid",
    "id",
];
const REPO_HEADINGS: &[&str] = &[
    "studentrepositoryurl",
    "repo",
    "repository",
    "repourl",
    "repositoryurl",
    "repolink",
    "repositorylink",
    "gitrepo",
    "gitrepository",
    "githubrepo",
    "githubrepository",
    "cloneurl",
    "giturl",
    "githuburl",
    "git",
    "url",
    "link",
    "path",
];
const REF_HEADINGS: &[&str] = &["ref", "commit", "tag", "branch"];
const SUBDIR_HEADINGS: &[&str] = &["subdir", "subdirectory"];
const ROLE_HEADINGS: &[&str] = &["role", "side"];

pub(super) struct Roster {
    pub(super) rows: Vec<Row>,
    /// Says which columns were taken for the names and the repositories.
    pub(super) columns_used: String,
}

pub(super) struct Row {
    pub(super) line: u64,
    pub(super) name: String,
    /// Empty if none was handed in.
    pub(super) repo: String,
    pub(super) git_ref: Option<String>,
    pub(super) subdir: Option<String>,
    pub(super) role: Option<String>,
    /// The headings and values of all other columns.
    pub(super) columns: Vec<(String, String)>,
}

struct Line {
    number: u64,
    cells: Vec<String>,
}

/// Which column holds what.
struct Layout {
    headings: Vec<String>,
    /// Ways to make a name, the best first. Each joins the cells of its columns.
    names: Vec<Vec<usize>>,
    repo: usize,
}

/// Reads the roster. The two headings are those that the user chose, if any.
pub(super) fn read(
    path: &Path,
    name_heading: Option<&str>,
    repo_heading: Option<&str>,
) -> anyhow::Result<Roster> {
    if path.metadata()?.len() > MAX_BYTES {
        bail!("a roster can be at most 10 MiB");
    }
    let text = read_text(path)?;
    let has_open_quote = text.matches('"').count() % 2 == 1;
    let tables = DELIMITERS.map(|delimiter| split(&text, delimiter));
    for lines in &tables {
        // A title may stand above the headings.
        let mut layouts =
            lines.iter().map(|line| Layout::of_headings(&line.cells, name_heading, repo_heading));
        if let Some((index, layout)) =
            layouts.by_ref().enumerate().find_map(|(index, layout)| Some((index, layout?)))
        {
            let spans_lines = |line: &&Line| line.cells.iter().any(|cell| cell.contains('\n'));
            if let Some(line) = lines.iter().rfind(spans_lines).filter(|_| has_open_quote) {
                bail!(
                    "line {}: a quote is not closed, so the rows below it would be lost: close it",
                    line.number
                );
            }
            return layout.read(&lines[index + 1..]);
        }
    }
    let is_pair = |line: &Line| matches!(&line.cells[..], [_, repo] if repo.contains(['/', ':']));
    match tables.iter().find(|lines| !lines.is_empty() && lines.iter().all(is_pair)) {
        Some(lines) if name_heading.or(repo_heading).is_none() => Layout {
            headings: vec!["column 1".to_owned(), "column 2".to_owned()],
            names: vec![vec![0]],
            repo: 1,
        }
        .read(lines),
        _ => bail!(
            "no line has headings for both the names and the repositories: call them `name` and `repo`, \
             or give --name-column and --repo-column"
        ),
    }
}

/// The lines that are not empty.
fn split(text: &str, delimiter: u8) -> Vec<Line> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    let records = reader.from_reader(text.as_bytes()).into_records().flatten();
    let lines = records.map(|record| Line {
        number: record.position().map_or(0, csv::Position::line),
        cells: record.iter().map(str::to_owned).collect(),
    });
    lines.filter(|line| line.cells.iter().any(|cell| !cell.is_empty())).collect()
}

fn simplified(heading: &str) -> String {
    heading.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The columns that have any of the `wanted` headings, in the order of `wanted`.
fn find_columns(headings: &[String], wanted: &[&str]) -> Vec<usize> {
    let find = |wanted: &&str| headings.iter().position(|heading| simplified(heading) == simplified(wanted));
    wanted.iter().filter_map(find).collect()
}

impl Layout {
    fn of_headings(
        headings: &[String],
        name_heading: Option<&str>,
        repo_heading: Option<&str>,
    ) -> Option<Self> {
        let repos = repo_heading
            .map_or_else(|| find_columns(headings, REPO_HEADINGS), |own| find_columns(headings, &[own]));
        let names = name_heading
            .map_or_else(|| find_columns(headings, NAME_HEADINGS), |own| find_columns(headings, &[own]));
        let mut names: Vec<_> = names.into_iter().map(|column| vec![column]).collect();
        let in_two_parts =
            find_columns(headings, &["first name", "given name", "last name", "surname", "family name"]);
        if name_heading.is_none() && in_two_parts.len() == 2 && find_columns(headings, &["name"]).is_empty() {
            names.insert(0, in_two_parts);
        }
        let repo = *repos.first()?;
        (!names.is_empty()).then(|| Self { headings: distinct(headings), names, repo })
    }

    fn read(&self, lines: &[Line]) -> anyhow::Result<Roster> {
        if lines.is_empty() {
            bail!("it has headings, and no row below them");
        }
        let name_headings: Vec<_> =
            self.names[0].iter().map(|&column| self.headings[column].as_str()).collect();
        let mut columns_used = format!(
            "with names from {:?} and repositories from {:?}",
            name_headings.join(" + "),
            self.headings[self.repo]
        );
        for (meaning, wanted) in
            [("git refs", REF_HEADINGS), ("subfolders", SUBDIR_HEADINGS), ("roles", ROLE_HEADINGS)]
        {
            for column in find_columns(&self.headings, wanted) {
                columns_used += &format!(", {meaning} from {:?}", self.headings[column]);
            }
        }
        Ok(Roster { rows: lines.iter().map(|line| self.row(line)).collect::<Result<_, _>>()?, columns_used })
    }

    fn row(&self, line: &Line) -> anyhow::Result<Row> {
        if line.cells.iter().skip(self.headings.len()).any(|cell| !cell.is_empty()) {
            bail!(
                "line {}: it has more cells than there are headings: put a cell with a comma in quotes",
                line.number
            );
        }
        let cell = |column: usize| line.cells.get(column).cloned().unwrap_or_default();
        let under =
            |wanted| find_columns(&self.headings, wanted).into_iter().map(cell).find(|cell| !cell.is_empty());
        let join = |columns: &Vec<usize>| {
            columns.iter().copied().map(cell).collect::<Vec<_>>().join(" ").trim().to_owned()
        };
        let name = self.names.iter().map(join).find(|name| !name.is_empty());
        // The grades have a column `name` of their own.
        let is_plain_name =
            |column: usize| self.names[0] == [column] && simplified(&self.headings[column]) == "name";
        let is_padding =
            |column: usize| self.headings[column].starts_with("column ") && cell(column).is_empty();
        let others = (0..self.headings.len()).filter(|&column| !is_plain_name(column) && !is_padding(column));
        Ok(Row {
            line: line.number,
            name: name.with_context(|| format!("line {}: it has no name", line.number))?,
            repo: cell(self.repo),
            git_ref: under(REF_HEADINGS),
            subdir: under(SUBDIR_HEADINGS),
            role: under(ROLE_HEADINGS),
            columns: others.map(|column| (self.headings[column].clone(), cell(column))).collect(),
        })
    }
}

/// Numbers the headings that are empty or repeated, so that no column is lost.
fn distinct(headings: &[String]) -> Vec<String> {
    let name = |(index, heading): (usize, &String)| match heading.is_empty()
        || headings[..index].contains(heading)
    {
        true => format!("column {} {heading}", index + 1).trim_end().to_owned(),
        false => heading.clone(),
    };
    headings.iter().enumerate().map(name).collect()
}
