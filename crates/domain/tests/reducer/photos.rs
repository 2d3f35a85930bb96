//! Photos, as far as the job knows them.

use crate::scene::*;

#[test]
fn photo_is_on_its_way_until_its_own_images_are_stored() {
    let mut scene =
        Scene::reassigned().after_all(ENGINEER, [photo("Flue", None), photo("Plate", None)]);
    for (stored, left) in [("Other", 2), ("Flue", 1), ("Flue", 1), ("Plate", 0)] {
        scene = scene.after(ENGINEER, Action::PhotoStored(images(stored)));
        assert_eq!(scene.job().photos_on_their_way(), left);
    }
}

#[test]
fn removed_photo_takes_both_its_images_and_a_late_upload_does_not_bring_it_back() {
    let (scene, images) = (
        Scene::assigned().after(ENGINEER, photo("Flue", None)),
        images("Flue"),
    );
    let held = |scene: &Scene| images.both().map(|image| scene.job().has_image(image));
    assert_eq!(held(&scene), [true; 2]);
    let actions = [remove(scene.last()), Action::PhotoStored(images.clone())];
    assert_eq!(held(&scene.after_all(ENGINEER, actions)), [false; 2]);
}

#[test]
fn only_its_author_captions_or_removes_a_photo() {
    let scene = Scene::assigned().after(ENGINEER, photo("Flue", None));
    let recaption = caption(scene.last(), "Flue", "Cracked flue");
    for action in [recaption.clone(), remove(scene.last())] {
        assert_eq!(scene.refusal(OFFICE, action), Rejection::NotAllowed);
    }
    let scene = scene.after(ENGINEER, recaption);
    assert_eq!(
        scene.job().photos().next().unwrap().1.caption,
        "Cracked flue"
    );
}

#[test]
fn digest_decodes_only_from_64_lower_case_hex_digits() {
    let decode = |text: &str| serde_json::from_value::<Digest>(text.into()).ok();
    let abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    assert_eq!(decode(abc), Some(Digest::of(b"abc")));
    for text in [&abc[1..], &abc.to_uppercase(), &format!("../{}", &abc[3..])] {
        assert_eq!(decode(text), None);
    }
}
