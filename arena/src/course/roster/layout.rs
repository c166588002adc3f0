//! Which column of a roster holds what.

use super::RosterColumns;
use super::table::{distinct, simplified};
use crate::course::Platform;

// Headings in lower case without punctuation, the likeliest first.
const NAME: &[&str] = &[
    "name",
    "studentname",
    "fullname",
    "student",
    "participant",
    "rosteridentifier",
    "githubusername",
    "teamname",
    "team",
    "groupname",
    "group",
    "entry",
    "username",
    "login",
    "user",
    "identifier",
    "email",
    "emailaddress",
    "studentid",
    "id",
];
const NAME_PARTS: &[&str] = &["firstname", "givenname", "lastname", "surname", "familyname"];
const REPO: &[&str] = &[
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
    "onlinetext",
];
const REF: &[&str] = &["ref", "commit", "tag", "branch"];
const SUBDIR: &[&str] = &["subdir", "subdirectory"];
const ROLE: &[&str] = &["role", "side"];
const TEAM: &[&str] = &["team", "teamname", "groupname"];
const ID: &[&str] =
    &["sisuserid", "studentid", "studentnumber", "idnumber", "matriculationnumber", "sid", "userid", "id"];
const EMAIL: &[&str] = &["email", "emailaddress", "mail"];
const HANDED_IN: &[&str] = &["handedin", "lastmodifiedsubmission"];
const DAYS_LATE: &[&str] = &["dayslate", "latedays"];

/// Where a list has several columns, the first that is filled in counts.
#[derive(Default)]
pub(super) struct Layout {
    pub(super) headings: Vec<String>,
    pub(super) platform: Option<Platform>,
    /// Ways to make a name, the best first. Each joins the cells of its columns.
    pub(super) names: Vec<Vec<usize>>,
    pub(super) repo: Option<usize>,
    pub(super) git_ref: Vec<usize>,
    pub(super) subdir: Vec<usize>,
    pub(super) role: Vec<usize>,
    pub(super) team: Vec<usize>,
    pub(super) id: Vec<usize>,
    pub(super) email: Vec<usize>,
    pub(super) canvas_id: Vec<usize>,
    pub(super) moodle_id: Vec<usize>,
    pub(super) handed_in: Vec<usize>,
    pub(super) days_late: Vec<usize>,
    /// Moodle's, which says how late a hand-in was.
    pub(super) status: Vec<usize>,
    /// Moodle's, which has full marks.
    pub(super) out_of: Vec<usize>,
}

impl Layout {
    /// That of a roster which has only a name and a repository on each line, and no headings.
    pub(super) fn of_pairs() -> Self {
        let headings = vec!["column 1".to_owned(), "column 2".to_owned()];
        Self { headings, names: vec![vec![0]], repo: Some(1), ..Self::default() }
    }

    /// None unless `headings` has one for the names, and all that were `chosen`.
    pub(super) fn of_headings(headings: &[String], chosen: &RosterColumns) -> Option<Self> {
        let simple: Vec<_> = headings.iter().map(|heading| simplified(heading)).collect();
        let position = |wanted: &str| simple.iter().position(|heading| heading == wanted);
        let find = |wanted: &[&str]| wanted.iter().copied().filter_map(position).collect::<Vec<_>>();

        let mut names: Vec<_> = find(NAME).into_iter().map(|column| vec![column]).collect();
        if let Some(own) = &chosen.name {
            names = vec![vec![position(&simplified(own))?]];
        } else if find(NAME_PARTS).len() == 2 && position("name").is_none() {
            names.insert(0, find(NAME_PARTS));
        }
        if names.is_empty() {
            return None;
        }
        let repo = match &chosen.repo {
            Some(own) => Some(position(&simplified(own))?),
            None => find(REPO).first().copied(),
        };
        let mut layout = Self {
            headings: distinct(headings),
            names,
            repo,
            git_ref: find(REF),
            subdir: find(SUBDIR),
            role: find(ROLE),
            team: find(TEAM),
            id: find(ID),
            email: find(EMAIL),
            // Canvas's list of groups has this.
            canvas_id: find(&["canvasuserid", "canvasid"]),
            handed_in: find(HANDED_IN),
            days_late: find(DAYS_LATE),
            ..Self::default()
        };
        let has = |wanted: &[&str]| find(wanted).len() == wanted.len();
        if has(&["id", "sisloginid"])
            || (simple.starts_with(&["student".into(), "id".into()]) && has(&["section"]))
        {
            (layout.canvas_id, layout.id) = (find(&["id"]), find(&["sisuserid"]));
        } else if has(&["identifier", "grade"]) {
            layout.platform = Some(Platform::Moodle);
            (layout.moodle_id, layout.status) = (find(&["identifier"]), find(&["status"]));
            layout.out_of = find(&["maximumgrade"]);
            // The worksheet has this column only if teams hand in. Elsewhere a group is often a whole tutorial.
            layout.team.extend(position("group"));
        }
        if !layout.canvas_id.is_empty() {
            layout.platform = Some(Platform::Canvas);
        }
        Some(layout)
    }

    /// Says which columns were taken for what, in words that can follow "with".
    pub(super) fn describe(&self) -> String {
        let name_parts: Vec<_> = self.names[0].iter().map(|&column| self.headings[column].as_str()).collect();
        let mut text = format!("names from {:?}", name_parts.join(" + "));
        let platform_id = [&self.canvas_id[..], &self.moodle_id, &self.id].concat();
        for (meaning, columns) in [
            ("IDs", &platform_id[..platform_id.len().min(1)]),
            ("repositories", self.repo.as_slice()),
            ("git refs", &self.git_ref),
            ("subfolders", &self.subdir),
            ("roles", &self.role),
            ("teams", &self.team),
            ("times", &self.handed_in),
            ("late days", &self.days_late),
        ] {
            for &column in columns {
                text += &format!(", {meaning} from {:?}", self.headings[column]);
            }
        }
        text
    }
}
