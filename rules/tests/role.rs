//! The two roles.

use labyrinth_rules::{ByRole, Role};

#[test]
fn each_role_has_its_names_and_its_own_value() {
    let mut titles = ByRole::from_fn(|role| role.title().to_owned());
    titles[Role::Daedalus] += "!";
    assert_eq!([&titles[Role::Icarus], &titles[Role::Icarus.other()]], ["Icarus", "Daedalus!"]);
    assert_eq!(Role::BOTH.map(|role| role.to_string()), ["icarus", "daedalus"]);
    assert_eq!(Role::try_from(" DAEDALUS".to_owned()), Ok(Role::Daedalus));
    assert!("minotaur".parse::<Role>().unwrap_err().to_string().contains("icarus, daedalus"));
}
