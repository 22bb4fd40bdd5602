//! Loading sounds, and what is heard when they play.

use marshlight::audio::Audio;

use crate::support::*;

/// A power of two, so that a frame's length is exact.
const RATE: u32 = 8192;
/// So many frames, at two bytes each, exceed the streaming threshold of 1 MiB.
const LONG: usize = 66 * RATE as usize;

fn wav(rate: u32, channels: u16, samples: impl IntoIterator<Item = i16>) -> Vec<u8> {
    let data: Vec<u8> = samples.into_iter().flat_map(i16::to_le_bytes).collect();
    let size = data.len() as u32;
    let parts: [&[u8]; 11] = [
        b"RIFF",
        &(size + 36).to_le_bytes(),
        b"WAVEfmt \x10\0\0\0\x01\0",
        &channels.to_le_bytes(),
        &rate.to_le_bytes(),
        &(rate * 2 * u32::from(channels)).to_le_bytes(),
        &(2 * channels).to_le_bytes(),
        &16_u16.to_le_bytes(),
        b"data",
        &size.to_le_bytes(),
        &data,
    ];
    parts.concat()
}

/// A sawtooth that is never 0, so that a sample tells where in the sound it is.
fn saw(frame: usize) -> i16 {
    (frame % 30_011) as i16 + 1
}

fn saw_wav(frames: usize) -> Vec<u8> {
    wav(RATE, 1, (0..frames).map(saw))
}

fn load(scene: &SceneManager, bytes: &[u8]) -> Result<Handle<Sound>> {
    scene.sound_cache().clear();
    scene.sound(Folder::new().write("sound.wav", bytes))
}

fn capturing_device() -> (Handle<Device>, Handle<SceneManager>, Handle<Audio>) {
    let (device, scene) = null_device();
    let audio = scene.audio();
    audio.capture(RATE);
    (device, scene, audio)
}

fn assert_silent(audio: &Audio) {
    assert_eq!(audio.mix(100), [[0.0; 2]; 100]);
}

#[test]
fn a_sound_is_loaded_once_and_streamed_if_it_is_large() -> Result<()> {
    let (_device, scene) = null_device();
    let folder = Folder::new();
    let path = folder.write("short.wav", saw_wav(100));
    let short = scene.sound(&path)?;
    assert_eq!(short.reference_count(), 2);
    assert_eq!(scene.sound(&path)?, short);
    assert!(!short.is_streamed());
    assert!(scene.sound(folder.write("long.wav", saw_wav(LONG)))?.is_streamed());
    assert_eq!(scene.sound(folder.path("none.wav")).unwrap_err().kind(), ErrorKind::NotFound);
    assert_eq!(scene.sound_cache().remove_unused(), 1);
    Ok(())
}

#[test]
fn closing_the_device_stops_everything() -> Result<()> {
    let (device, scene, audio) = capturing_device();
    let sound = load(&scene, &saw_wav(LONG))?;
    let voice = audio.play(&sound, PlayOptions::default());
    device.close();
    assert!(!voice.is_playing());
    assert_eq!(sound.reference_count(), 1);
    for audio in [audio, scene.audio()] {
        audio.capture(RATE);
        assert!(!audio.play(&sound, PlayOptions::default()).is_playing());
        assert_silent(&audio);
    }
    assert_eq!(load(&scene, &saw_wav(100)).unwrap_err().kind(), ErrorKind::Closed);
    Ok(())
}

#[test]
#[cfg(not(feature = "audio"))]
fn without_the_feature_playing_is_silent_and_warns_once() -> Result<()> {
    let (_device, scene, audio) = capturing_device();
    let sound = load(&scene, &saw_wav(100))?;
    let (voices, warnings) = with_warnings(|| [(); 2].map(|()| audio.play(&sound, PlayOptions::default())));
    assert_eq!(warnings, ["sounds will be silent: marshlight was built without its cargo feature `audio`"]);
    assert!(!voices.iter().any(Voice::is_playing));
    assert_eq!(sound.duration_ms(), None);
    assert_silent(&audio);
    Ok(())
}

#[cfg(feature = "audio")]
mod heard {
    use super::*;

    /// More frames than a fade lasts.
    const FADE: usize = 50;

    /// The left channel, in the file's units.
    fn mix_left(audio: &Audio, frames: usize) -> Vec<i16> {
        audio.mix(frames).iter().map(|[left, _]| (left * 32_768.0).round() as i16).collect()
    }

    #[track_caller]
    fn assert_saw(audio: &Audio, frames: std::ops::Range<usize>) {
        let heard = mix_left(audio, frames.len());
        assert_eq!(frames.zip(heard).find(|&(frame, sample)| sample != saw(frame)), None);
    }

    /// Runs `check` on a voice in memory and on a streamed one, and tells it the length.
    fn with_static_and_streamed(options: PlayOptions, check: impl Fn(&Audio, Voice, usize)) -> Result<()> {
        for (frames, duration_ms) in [(2048, 250), (LONG, 66_000)] {
            let (_device, scene, audio) = capturing_device();
            let sound = load(&scene, &saw_wav(frames))?;
            assert_eq!((sound.is_streamed(), sound.duration_ms()), (frames == LONG, Some(duration_ms)));
            check(&audio, audio.play(&sound, options), frames);
        }
        Ok(())
    }

    #[test]
    fn a_sound_plays_once_sample_for_sample() -> Result<()> {
        with_static_and_streamed(PlayOptions::default(), |audio, voice, frames| {
            assert_saw(audio, 0..frames);
            assert_silent(audio);
            assert!(!voice.is_playing());
        })
    }

    #[test]
    fn a_loop_has_no_gap_and_ends_with_the_lap_in_which_it_is_switched_off() -> Result<()> {
        with_static_and_streamed(PlayOptions::default().looping(), |audio, voice, frames| {
            assert_saw(audio, 0..frames);
            assert_saw(audio, 0..frames - 10);
            voice.set_looping(false);
            assert_saw(audio, frames - 10..frames);
            assert_silent(audio);
        })
    }

    #[test]
    fn looping_can_be_switched_on_just_before_the_end() -> Result<()> {
        with_static_and_streamed(PlayOptions::default(), |audio, voice, frames| {
            audio.mix(frames - 10);
            voice.set_looping(true);
            audio.mix(10);
            assert_saw(audio, 0..100);
        })
    }

    #[test]
    fn a_pause_keeps_the_place_and_the_last_call_wins() -> Result<()> {
        with_static_and_streamed(PlayOptions::default(), |audio, voice, _| {
            audio.mix(100);
            for paused in [true, false, true] {
                voice.set_paused(paused);
            }
            audio.mix(1000);
            assert_silent(audio);
            assert!(voice.is_paused() && voice.is_playing());
            voice.set_paused(false);
            audio.mix(FADE);
            // The fade out took 5 ms, which is 40 frames.
            assert_saw(audio, 140 + FADE..400);
        })
    }

    #[test]
    fn a_stopped_voice_stays_stopped() -> Result<()> {
        with_static_and_streamed(PlayOptions::default().looping(), |audio, voice, _| {
            audio.mix(100);
            voice.stop();
            voice.set_paused(false);
            assert!(!voice.is_playing());
            audio.mix(FADE);
            assert_silent(audio);
        })
    }

    #[test]
    fn a_dropped_voice_plays_on_until_all_are_stopped() -> Result<()> {
        with_static_and_streamed(PlayOptions::default(), |audio, voice, _| {
            drop(voice);
            assert_saw(audio, 0..100);
            audio.stop_all();
            audio.mix(FADE);
            assert_silent(audio);
        })
    }

    #[test]
    fn volumes_are_linear_and_multiply() -> Result<()> {
        let (_device, scene, audio) = capturing_device();
        let voice = audio.play(&load(&scene, &wav(RATE, 1, [8000; 2000]))?, PlayOptions::default().with_volume(0.5));
        assert_eq!(mix_left(&audio, 1), [4000]);
        audio.set_volume(0.25);
        assert_eq!(mix_left(&audio, FADE).last(), Some(&1000));
        for (volume, expected) in [(7.0, 2000), (f32::NAN, 2000), (-1.0, 0)] {
            voice.set_volume(volume);
            assert_eq!(mix_left(&audio, FADE).last(), Some(&expected));
        }
        Ok(())
    }

    #[test]
    fn stereo_at_another_rate_keeps_its_sides_and_its_length() -> Result<()> {
        let (_device, scene, audio) = capturing_device();
        audio.play(&load(&scene, &wav(RATE / 2, 2, [16_384, -8192].repeat(100)))?, PlayOptions::default());
        assert_eq!(audio.mix(200)[2..196], [[0.5, -0.25]; 194]);
        assert_silent(&audio);
        Ok(())
    }

    #[test]
    fn voices_add_up_and_those_past_the_limit_warn_once() -> Result<()> {
        let (_device, scene, audio) = capturing_device();
        let sound = load(&scene, &wav(RATE, 1, [10; 10]))?;
        let play = || audio.play(&sound, PlayOptions::default()).is_playing();
        let (playing, warnings) = with_warnings(|| (0..140).filter(|_| play()).count());
        assert_eq!((playing, warnings.len()), (128, 1));
        assert_eq!(mix_left(&audio, 20)[0], 1280);
        assert!(play());
        Ok(())
    }

    #[test]
    fn a_bad_file_is_an_error_that_names_it() {
        let (_device, scene) = null_device();
        let files = [
            ("empty", Vec::new()),
            ("text", b"This is no sound.".repeat(20)),
            ("half a header", saw_wav(100)[..30].to_vec()),
            ("cut short", saw_wav(10_000)[..9000].to_vec()),
            ("streamed and cut short", saw_wav(2 * LONG)[..3 * LONG].to_vec()),
            ("no frames", saw_wav(0)),
            ("no rate", wav(0, 1, [1; 10])),
            ("absurd rate", wav(1 << 30, 1, [1; 10])),
            ("no channels", wav(RATE, 0, [1; 10])),
            ("six channels", wav(RATE, 6, [1; 60])),
        ];
        for (fault, bytes) in files {
            let error = load(&scene, &bytes).expect_err(fault);
            assert!(error.file().is_some_and(|file| file.ends_with("sound.wav")), "{fault}: {error}");
            assert!(scene.sound_cache().is_empty());
        }
    }

    #[test]
    fn a_damaged_file_plays_or_fails_with_its_name() {
        let (_device, scene, audio) = capturing_device();
        let whole = saw_wav(20);
        let mut failures = 0;
        for bytes in crate::support::damage::truncations(&whole).chain(crate::support::damage::bit_flips(&whole)) {
            match load(&scene, &bytes) {
                Ok(sound) => {
                    audio.play(&sound, PlayOptions::default());
                    assert!(audio.mix(64).as_flattened().iter().all(|sample| sample.is_finite()));
                    audio.stop_all();
                }
                Err(error) => {
                    assert!(error.file().is_some_and(|file| file.ends_with("sound.wav")), "{error}");
                    failures += 1;
                }
            }
        }
        assert!((44..whole.len() * 8).contains(&failures), "{failures}");
    }

    #[test]
    fn only_what_is_decoded_into_memory_counts_as_unpacked() {
        let (device, scene) = null_device();
        let mut limits = device.file_system().limits();
        limits.unpacked_bytes = 8000;
        device.file_system().set_limits(limits);
        assert!(load(&scene, &saw_wav(1000)).is_ok());
        assert_eq!(load(&scene, &saw_wav(1001)).unwrap_err().kind(), ErrorKind::LimitExceeded);
        assert!(load(&scene, &saw_wav(LONG)).is_ok());
    }

    /// Runs `test` again with this configuration of ALSA, which hides any real device. Returns `false` in that run.
    #[cfg(target_os = "linux")]
    fn passed_with_alsa_configuration(test: &str, configuration: &str) -> Result<bool> {
        const AGAIN: &str = "MARSHLIGHT_TEST_ALSA_IS_CONFIGURED";
        if std::env::var_os(AGAIN).is_some() {
            return Ok(false);
        }
        let folder = Folder::new();
        let output = std::process::Command::new(std::env::current_exe()?)
            .arg(test)
            .env(AGAIN, "1")
            .env("ALSA_CONFIG_PATH", folder.write("alsa.conf", configuration))
            .output()?;
        let report = String::from_utf8_lossy(&output.stdout);
        assert!(report.contains("ok. 1 passed"), "{report}");
        Ok(true)
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_sound_device_plays_a_voice_to_its_end() -> Result<()> {
        if passed_with_alsa_configuration("a_sound_device_plays_a_voice_to_its_end", "pcm.default { type null }")? {
            return Ok(());
        }
        let (_device, scene) = null_device();
        let sound = load(&scene, &saw_wav(100))?;
        let (voice, warnings) = with_warnings(|| scene.audio().play(&sound, PlayOptions::default().looping()));
        assert!(warnings.is_empty() && voice.is_playing(), "{warnings:?}");
        voice.set_looping(false);
        // The bound only keeps a failure from hanging.
        for _ in 0..6000 {
            if voice.is_playing() {
                std::thread::sleep(std::time::Duration::from_millis(10));
            }
        }
        assert!(!voice.is_playing());
        Ok(())
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn with_no_sound_device_it_warns_once_and_goes_on() -> Result<()> {
        if passed_with_alsa_configuration("with_no_sound_device_it_warns_once_and_goes_on", "")? {
            return Ok(());
        }
        let (_device, scene) = null_device();
        let audio = scene.audio();
        let sound = load(&scene, &saw_wav(100))?;
        let (voices, warnings) = with_warnings(|| [(); 2].map(|()| audio.play(&sound, PlayOptions::default())));
        assert!(matches!(&warnings[..], [warning] if warning.contains("no sound device")), "{warnings:?}");
        assert!(!voices.iter().any(Voice::is_playing));
        Ok(())
    }
}
