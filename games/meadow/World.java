import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import sheaf.Entity;
import sheaf.Game;
import sheaf.MoveStatus;
import sheaf.Position;

/** A fenced meadow. The library's classes sense and act through {@link Game}, so it knows nothing of the charts. */
final class World implements Game {
    private static final double SIDE = 24;
    private static final double SQUIRREL_SPEED = 3;
    private static final double PERSON_SPEED = 4;
    private static final double PERSON_SETS_OFF = 5;
    private static final double PERSON_STOPS_AT = 1.5;
    private static final double PERSON_LINGERS = 4;
    private static final Position GATE = new Position(1, 1);
    private static final double REACH = 0.5;
    private static final double ENERGY_PER_SECOND = 3;

    final Thing squirrel = new Thing("squirrel", 12, 12);
    final Thing person = new Thing("person", GATE.x(), GATE.y());
    Position caughtUpAt;

    // The type must be the keyItemType that the project gives KeyItemMemorizer.
    private final List<Thing> acorns = new ArrayList<>(List.of(
            new Thing("acorn", 5, 18), new Thing("acorn", 19, 19), new Thing("acorn", 18, 6)));
    private final Random random = new Random(1);
    private double time;
    private double energy = 100;
    private double personLeavesAt = Double.POSITIVE_INFINITY;
    private Entity carried;
    private Position destination;
    private MoveStatus status = MoveStatus.ARRIVED;

    void step(double seconds) {
        time += seconds;
        energy = Math.max(0, energy - ENERGY_PER_SECOND * seconds);
        if (status == MoveStatus.MOVING && squirrel.stepTowards(destination, SQUIRREL_SPEED * seconds)) {
            status = MoveStatus.ARRIVED;
        }
        movePerson(PERSON_SPEED * seconds);
    }

    // The person goes home in the end: one who stayed beside the nearest acorn would keep the squirrel from eating.
    private void movePerson(double stride) {
        if (time >= personLeavesAt) {
            person.stepTowards(GATE, stride);
        } else if (time >= PERSON_SETS_OFF && Double.isInfinite(personLeavesAt)) {
            person.stepTowards(squirrel.position(), stride);
            if (person.distanceTo(squirrel) <= PERSON_STOPS_AT) {
                caughtUpAt = person.position();
                personLeavesAt = time + PERSON_LINGERS;
            }
        }
    }

    double time() {
        return time;
    }

    boolean isAcornCarried() {
        return carried != null;
    }

    @Override
    public Entity self() {
        return squirrel;
    }

    @Override
    public double energy() {
        return energy;
    }

    @Override
    public List<Entity> playersWithin(double range) {
        return within(List.of(person), range);
    }

    @Override
    public List<Entity> itemsWithin(double range) {
        return within(acorns, range);
    }

    @Override
    public void moveStraight(Position goal) {
        boolean isInside = goal.x() >= 0 && goal.x() <= SIDE && goal.y() >= 0 && goal.y() <= SIDE;
        destination = goal;
        status = isInside ? MoveStatus.MOVING : MoveStatus.UNREACHABLE;
    }

    // Nothing stands in the meadow, so every path is straight.
    @Override
    public void moveByPath(Position goal) {
        moveStraight(goal);
    }

    @Override
    public void stopMoving() {
        status = MoveStatus.ARRIVED;
    }

    @Override
    public MoveStatus moveStatus() {
        return status;
    }

    @Override
    public boolean pickUp(Entity item) {
        if (carried == null && squirrel.position().distanceTo(item.position()) <= REACH && acorns.remove(item)) {
            carried = item;
        }
        return item.equals(carried);
    }

    @Override
    public void eat(Entity food) {
        if (carried != null && carried.equals(food)) {
            carried = null;
            energy = 100;
        }
    }

    // The meadow has no containers.
    @Override
    public boolean dropInto(Entity container) {
        return false;
    }

    @Override
    public double random() {
        return random.nextDouble();
    }

    private List<Entity> within(List<Thing> things, double range) {
        return things.stream().filter(thing -> thing.distanceTo(squirrel) <= range).collect(Collectors.toList());
    }
}
