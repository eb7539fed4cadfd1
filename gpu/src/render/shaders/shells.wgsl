// What the facets of smooth walls and roofs need besides that of other facets.

// The sky and lamp light of a room, for where the blocks beside a shell hold none.
const ROOM_LEVELS = vec2f(0.45, 0.6);
// Metres from the eye at which a pane is clear. At PANE_DARK it is as opaque as that of a sealed building.
const PANE_CLEAR = 6.0;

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
