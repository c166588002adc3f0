//! Joins a page's modules into one plain script, since browsers load no module from a folder on disk.
//!
//! It knows only the two forms that our modules use, each at the start of a line:
//! `import { a, b } from "./c.js";` and `export` before a declaration.

/// The script of the module `entry`. `source` gives a module's text by its file name.
pub(super) fn bundle(entry: &str, source: fn(&str) -> &'static str) -> String {
    let mut script = "\"use strict\";\nconst modules = {};\n".to_owned();
    add(entry, source, &mut Vec::new(), &mut script);
    script
}

fn add<'a>(name: &'a str, source: fn(&str) -> &'static str, added: &mut Vec<&'a str>, script: &mut String) {
    if added.contains(&name) {
        return;
    }
    added.push(name);
    let (mut body, mut exports) = (String::new(), Vec::new());
    for line in source(name).lines() {
        if let Some((names, file)) =
            line.strip_prefix("import ").and_then(|rest| rest.split_once(" from \"./"))
        {
            let file = file.trim_end_matches("\";");
            add(file, source, added, script);
            body += &format!("const {names} = modules[{file:?}];");
        } else if let Some(declaration) = line.strip_prefix("export ") {
            exports.extend(declaration.trim_start_matches("async ").split([' ', '(']).nth(1));
            body += declaration;
        } else {
            body += line;
        }
        body.push('\n');
    }
    *script +=
        &format!("modules[{name:?}] = (() => {{\n{body}return {{ {} }};\n}})();\n", exports.join(", "));
}
