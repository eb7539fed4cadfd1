//! Screenshots and the menu's picture of a world, which hold up no frame.

use image::codecs::png::PngEncoder;

use super::{Game, SavedWorld};
use crate::fault::Fault;
use crate::render::{Picture, Scene};

impl Game {
    /// A screenshot is drawn apart, without panels or outline, and read back some frames later.
    pub(super) fn take_screenshots(&mut self, scene: &Scene) -> Result<(), Fault> {
        if std::mem::take(&mut self.session.wants_screenshot) {
            let scene = Scene { target: None, ..*scene };
            self.screenshots.push(self.renderer.picture(&self.screen.gpu, &scene, self.screen.size())?);
        }
        if let Some(image) = self.screenshots.first().and_then(Picture::take) {
            self.screenshots.remove(0);
            let mut image = image?;
            let credit = self.session.play.world.scenario().credit();
            let encode = move || {
                if let Some(credit) = &credit {
                    super::credit(&mut image, credit);
                }
                let mut bytes = Vec::new();
                image.write_with_encoder(PngEncoder::new(&mut bytes)).map_err(std::io::Error::other)?;
                Ok(bytes)
            };
            self.session.host.deliver("a screenshot", "png", Box::new(encode));
        }
        Ok(())
    }

    /// It is drawn at twice its size, to smooth its edges on any quality.
    pub(super) fn take_portrait(&mut self, scene: &Scene, is_loaded: bool) -> Result<(), Fault> {
        let [width, height] = SavedWorld::PICTURE;
        if is_loaded && std::mem::take(&mut self.session.wants_portrait) && self.session.autosave.is_some() {
            let scene = Scene { target: None, ..*scene };
            self.portrait = Some(self.renderer.picture(&self.screen.gpu, &scene, [2 * width, 2 * height])?);
        }
        if let Some(image) = self.portrait.as_ref().and_then(Picture::take) {
            self.portrait = None;
            self.session.host.keep_picture(image::imageops::thumbnail(&image?, width, height));
        }
        Ok(())
    }
}
