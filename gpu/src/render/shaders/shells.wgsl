// What the facets of smooth walls and roofs need besides that of other facets.

// The sky and lamp light of a room, for where the blocks beside a shell hold none.
const ROOM_LEVELS = vec2f(0.45, 0.6);
// Metres from the eye at which a pane is clear, and at which it is as dark as that of a sealed building.
const PANE_CLEAR = 6.0;
const PANE_DARK = 26.0;

// In true metres along a face and down it, so that courses of bricks and tiles follow it.
fn shell_uv(local: vec3f, normal: vec3f) -> vec2f {
    let tilt = length(normal.xz);
    let along = vec2f(normal.z, -normal.x) / max(tilt, 1e-4);
    // Both sides of a face get the same.
    let forward = select(along, -along, along.x + 0.37 * along.y < 0.0);
    return select(vec2f(dot(local.xz, forward), -local.y / max(tilt, 1e-4)), local.xz, tilt < 0.05);
}

// 1 on the outline of the block in sight, as it falls on the shell that stands for that block.
fn shell_outline(position: vec3f, normal: vec3f) -> f32 {
    let offset = position - frame.target_corner - 0.5;
    let level = normalize(normal.xz + vec2f(1e-6, 0.0));
    let on_a_wall = vec2f(0.5 / max(abs(level.x), abs(level.y)), 0.5) - abs(vec2f(dot(offset.xz, vec2f(level.y, -level.x)), offset.y));
    let is_a_wall = abs(normal.y) < 0.3;
    let depths = select(0.5 - abs(offset.xz), on_a_wall, is_a_wall);
    let inside = min(depths.x, depths.y);
    // Sills and cornices lie above and below a wall's target, but only a roof has its outline from above.
    let is_a_roof = normal.y > 0.0 && (frame.is_aiming_down > 0.0 || normal.y < 0.75);
    let is_in_sight = select(is_a_roof, abs(dot(offset.xz, level)) < 1.3, is_a_wall);
    return f32(frame.target_height > 0.0 && inside > 0.0 && inside < 0.02 && is_in_sight);
}
