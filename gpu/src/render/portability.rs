//! What can be known from here of the shader compilers of other systems.

use naga::back::{glsl, hlsl, msl, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Expression, Function, Handle, Literal, MathFunction, Module, TypeInner};

use super::Quality;
use super::shaders::{self, Effects};

fn parsed(source: &str) -> (Module, ModuleInfo) {
    let module = naga::front::wgsl::parse_str(source).unwrap();
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
    (module, info)
}

fn constant(module: &Module, function: &Function, expression: Handle<Expression>) -> Option<f32> {
    let value = match function.expressions[expression] {
        Expression::Splat { value, .. } => return constant(module, function, value),
        Expression::Compose { ref components, .. } => return constant(module, function, components[0]),
        Expression::ZeroValue(_) => return Some(0.0),
        Expression::Constant(named) => &module.global_expressions[module.constants[named].init],
        ref other => other,
    };
    if let Expression::Literal(Literal::F32(number)) = value { Some(*number) } else { None }
}

/// What naga passes, and FXC refuses or SPIR-V and Metal leave undefined.
fn hazards(source: &str) -> Vec<String> {
    let (module, info) = parsed(source);
    let helpers = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
    let entries = module.entry_points.iter().enumerate().map(|(index, it)| (&it.function, info.get_entry_point(index)));
    let mut found = Vec::new();
    for (function, types) in helpers.chain(entries) {
        let is_part_of_a_vector = |base: Handle<Expression>| match *types[base].ty.inner_with(&module.types) {
            TypeInner::Pointer { base, space: naga::AddressSpace::Function | naga::AddressSpace::Private } => {
                matches!(module.types[base].inner, TypeInner::Vector { .. } | TypeInner::Matrix { .. })
            }
            _ => false,
        };
        for (_, expression) in function.expressions.iter() {
            let hazard = match *expression {
                Expression::Access { base, .. } if is_part_of_a_vector(base) => {
                    "a dynamic index into a variable's vector"
                }
                Expression::Math { fun: MathFunction::SmoothStep, arg, arg1: Some(upper), .. }
                    if constant(&module, function, arg)
                        .zip(constant(&module, function, upper))
                        .is_some_and(|(a, b)| a >= b) =>
                {
                    "smoothstep with reversed edges"
                }
                _ => continue,
            };
            found.push(format!("{}: {hazard}", function.name.as_deref().unwrap_or_default()));
        }
    }
    found
}

#[test]
fn every_shader_translates_for_every_backend_and_holds_nothing_that_they_refuse() {
    for source in Quality::ALL
        .into_iter()
        .flat_map(|it| [Effects::Plain, Effects::All].map(|effects| shaders::source(it, effects)))
    {
        assert_eq!(hazards(&source), [""; 0]);
        let (module, info) = parsed(&source);
        spv::write_vec(&module, &info, &Default::default(), None).unwrap();
        let options = msl::Options { lang_version: (2, 1), ..Default::default() };
        let (_, metal) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        let direct_x =
            hlsl::Writer::new(String::new(), &Default::default(), &Default::default()).write(&module, &info, None);
        assert!(
            metal.entry_point_names.iter().all(Result::is_ok)
                && direct_x.unwrap().entry_point_names.iter().all(Result::is_ok)
        );
        for entry in &module.entry_points {
            let options = glsl::Options {
                version: glsl::Version::Embedded { version: 300, is_webgl: true },
                ..Default::default()
            };
            let stage =
                glsl::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone(), multiview: None };
            glsl::Writer::new(String::new(), &module, &info, &options, &stage, Default::default())
                .unwrap()
                .write()
                .unwrap();
        }
    }
}

#[test]
fn the_hazards_are_found_where_they_are() {
    let source = "fn f(i: u32, x: f32) -> f32 { var v = vec3f(0.0); v[i] = smoothstep(0.3, 0.1, x); return v.x; }";
    assert_eq!(hazards(source).len(), 2);
}

#[test]
fn no_array_of_textures_is_taken_for_cubes_or_for_a_flat_one() {
    assert_eq!([0, 1, 5, 6, 108].map(super::textures::array_length), [2, 2, 5, 7, 109]);
}
