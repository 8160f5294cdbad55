#if UNITY_5_3_OR_NEWER
namespace Sheaf {
    using System.Collections.Generic;
    using UnityEngine;
    using UnityEngine.AI;

    /// <summary>Answers the calls of the standard body, over a NavMeshAgent. A unit of Unity's is a metre.</summary>
    [AddComponentMenu("Sheaf/Standard Body")]
    [RequireComponent(typeof(NavMeshAgent))]
    public class StandardBody : MonoBehaviour {
        private const float ArrivedMetres = 0.2f;
        private const float NearEnoughMetres = 1;
        private const float StuckSeconds = 1;
        private const float StuckShare = 0.1f;
        private const float LookSeconds = 0.1f;
        // Once it sees an enemy, it cannot lose it by turning while it is this near.
        private const float FeltMetres = 2;

        private static readonly List<StandardBody> All = new List<StandardBody>();

        [Tooltip("It sees the objects with this tag as enemies. NPCs with the same enemies are allies.")]
        public string enemyTag = "Player";
        [Tooltip("Whom it follows.")]
        public GameObject leader;
        [Tooltip("Its children are the waypoints.")]
        public Transform waypoints;
        public float fullHealth = 100;
        [Tooltip("The layers that block its sight.")]
        public LayerMask wallLayers = 1;
        [Tooltip("Sight goes from so far above its origin to as far above the enemy's.")]
        public float eyeHeight = 0.5f;
        public TextEvent said = new TextEvent();
        public TextEvent animated = new TextEvent();
        public TextEvent sounded = new TextEvent();

        private readonly Queue<KeyValuePair<string, Value>> reports = new Queue<KeyValuePair<string, Value>>();
        private List<Vector3> route;
        private float damageTaken;
        private bool isMoving;
        private Vector3? goal;
        private float stuckFor;
        private float sightRange;
        private float sightDegrees;
        private float hearingRange;
        private float untilLook;
        private bool seesEnemy;
        private GameObject enemy;
        private GameObject tokenGiver;

        /// <summary>The NPC's component sets it. It is given each of the body's events.</summary>
        public System.Action<string, Value> Report { get; set; }

        /// <summary>The NPC's component seeds it.</summary>
        public System.Random Numbers { get; set; } = new System.Random();

        public float Health => fullHealth - damageTaken;

        private NavMeshAgent Agent => GetComponent<NavMeshAgent>();

        private Vector3 Position => transform.position;

        // It is read before the first move, since waypoints that lie below the NPC would move with it.
        private List<Vector3> Route => route ?? (route = PlacesBelow(waypoints));

        /// <summary>The loudness multiplies the range at which it is heard.</summary>
        public static void MakeNoise(Vector3 place, float loudness = 1) {
            foreach (StandardBody body in All) {
                if (Vector3.Distance(place, body.Position) <= body.hearingRange * loudness) {
                    body.Queue("on_noise", ValueOf(place));
                }
            }
        }

        /// <summary>Less than 0 heals.</summary>
        public void TakeDamage(float amount) {
            damageTaken = Mathf.Clamp(damageTaken + amount, 0, fullHealth);
            Queue("on_health", Health / fullHealth);
            if (Health <= 0) {
                Halt();
                ReturnToken();
            }
        }

        public Value Here() => ValueOf(Position);

        public Value PlaceOf(Value who) => ValueOf(PlaceIn(who) ?? Position);

        public Value DistanceTo(Value who) => Vector3.Distance(Position, PlaceIn(who) ?? Position);

        public void Face(Value place) {
            Vector3 way = Level((PlaceIn(place) ?? Position) - Position);
            if (way.magnitude > 0) {
                transform.forward = way;
            }
        }

        public void TurnBy(Value degrees) => transform.forward = Turned(transform.forward, (float)degrees.Number);

        public void GoTo(Value place, Value speed) {
            if (Health <= 0) {
                return;
            }
            route = Route;
            isMoving = true;
            stuckFor = 0;
            goal = PlaceIn(place);
            Agent.speed = (float)speed.Number;
            if (goal != null && !(Agent.isOnNavMesh && Agent.SetDestination(goal.Value))) {
                goal = null;
            }
        }

        public void Halt() {
            isMoving = false;
            if (Agent.isOnNavMesh) {
                Agent.ResetPath();
            }
        }

        public Value PlaceNear(Value place, Value radius) {
            float distance = (float)radius.Number * Mathf.Sqrt((float)Numbers.NextDouble());
            Vector3 way = Turned(transform.forward, 360 * (float)Numbers.NextDouble());
            return ValueOf(Walkable((PlaceIn(place) ?? Position) + way * distance));
        }

        /// <summary>It tries straight away first, and turns aside where a wall leaves it little room.</summary>
        public Value PlaceAwayFrom(Value place, Value metres) {
            Vector3 threat = PlaceIn(place) ?? Position;
            Vector3 away = Level(Position - threat);
            away = away.magnitude > 0 ? away.normalized : transform.forward * -1;
            Vector3 best = Position;
            foreach (float degrees in new float[] { 0, 45, -45, 90, -90 }) {
                Vector3 tried = Walkable(Position + Turned(away, degrees) * (float)metres.Number);
                if (Vector3.Distance(tried, threat) > Vector3.Distance(best, threat)) {
                    best = tried;
                }
            }
            return ValueOf(best);
        }

        /// <summary>That of the scene's object of this name, or null.</summary>
        public static Value PlaceNamed(Value label) {
            GameObject found = GameObject.Find(label.Text ?? "");
            return found == null ? default(Value) : ValueOf(found.transform.position);
        }

        public Value WaypointCount() => Route.Count;

        /// <summary>After the last comes the first again.</summary>
        public Value Waypoint(Value index) {
            return Route.Count == 0 ? Here() : ValueOf(Route[((int)index.Number % Route.Count + Route.Count) % Route.Count]);
        }

        public Value Leader() => Value.Of(leader);

        public void Watch(Value range, Value degrees) {
            sightRange = (float)range.Number;
            sightDegrees = (float)degrees.Number;
        }

        public void Listen(Value range) => hearingRange = (float)range.Number;

        public void Strike(Value who, Value damage, Value reach) {
            if (DistanceTo(who).Number <= reach.Number) {
                ShootAt(who, damage);
            }
        }

        /// <summary>It hits at once, unless a wall is in the way. The victim gets the message TakeDamage.</summary>
        public void ShootAt(Value who, Value damage) {
            GameObject victim = ObjectIn(who);
            if (Health > 0 && victim != null && HasLineTo(victim)) {
                Face(who);
                victim.SendMessage(nameof(TakeDamage), (float)damage.Number, SendMessageOptions.DontRequireReceiver);
            }
        }

        public Value TakeToken(Value who, Value most) {
            ReturnToken();
            GameObject victim = ObjectIn(who);
            if (victim != null && All.FindAll(other => other.tokenGiver == victim).Count < most.Number) {
                tokenGiver = victim;
            }
            return tokenGiver != null;
        }

        public void ReturnToken() => tokenGiver = null;

        public void TellAllies(Value topic, Value place, Value range) {
            foreach (StandardBody ally in All) {
                if (ally != this && ally.enemyTag == enemyTag && Vector3.Distance(Position, ally.Position) <= range.Number) {
                    ally.Queue("on_ally." + topic.Text, PlaceOf(place));
                }
            }
        }

        public void PlayAnimation(Value label) => animated.Invoke(label.Text);

        public void PlaySound(Value label) => sounded.Invoke(label.Text);

        public void Say(Value line) => said.Invoke(line.Text);

        protected virtual void OnEnable() => All.Add(this);

        protected virtual void OnDisable() => All.Remove(this);

        protected virtual void Update() {
            if (isMoving) {
                FollowMove();
            }
            for (int due = reports.Count; due > 0; due--) {
                KeyValuePair<string, Value> report = reports.Dequeue();
                Report?.Invoke(report.Key, report.Value);
            }
            untilLook -= Time.deltaTime;
            if (untilLook <= 0 && sightRange > 0 && Health > 0) {
                untilLook = LookSeconds;
                Look();
            }
        }

        private static Value ValueOf(Vector3 place) => Value.Vector(place.x, place.y, place.z);

        private static GameObject ObjectIn(Value who) {
            object held = who.Kind == ValueKind.Object ? who.As<object>() : null;
            return held is Component part && part != null ? part.gameObject : held as GameObject;
        }

        /// <summary>That of an object, or one that is given as such.</summary>
        private static Vector3? PlaceIn(Value value) {
            if (value.Field("x").Kind == ValueKind.Number) {
                return new Vector3((float)value.Field("x").Number, (float)value.Field("y").Number, (float)value.Field("z").Number);
            }
            return ObjectIn(value) == null ? (Vector3?)null : ObjectIn(value).transform.position;
        }

        private static List<Vector3> PlacesBelow(Transform holder) {
            var places = new List<Vector3>();
            for (int child = 0; holder != null && child < holder.childCount; child++) {
                places.Add(holder.GetChild(child).position);
            }
            return places;
        }

        private static Vector3 Level(Vector3 way) => new Vector3(way.x, 0, way.z);

        private static Vector3 Turned(Vector3 way, float degrees) => Quaternion.AngleAxis(degrees, Vector3.up) * way;

        private Vector3 Walkable(Vector3 place) {
            float reach = Vector3.Distance(place, Position) + NearEnoughMetres;
            return NavMesh.SamplePosition(place, out NavMeshHit hit, reach, NavMesh.AllAreas) ? hit.position : Position;
        }

        // It is delivered in the next frame, so that no NPC answers in the middle of another's step.
        private void Queue(string name, Value payload) => reports.Enqueue(new KeyValuePair<string, Value>(name, payload));

        private void FollowMove() {
            if (goal != null) {
                if (Agent.pathPending) {
                    return;
                }
                stuckFor = Agent.velocity.magnitude < StuckShare * Agent.speed ? stuckFor + Time.deltaTime : 0;
                if (Agent.remainingDistance > Agent.stoppingDistance + ArrivedMetres && stuckFor <= StuckSeconds) {
                    return;
                }
            }
            bool hasArrived = goal != null && Level(goal.Value - Position).magnitude <= Agent.stoppingDistance + NearEnoughMetres;
            Halt();
            Report?.Invoke(hasArrived ? "on_arrived" : "on_blocked", default(Value));
        }

        private bool HasLineTo(GameObject other) {
            Vector3 raised = Vector3.up * eyeHeight;
            Vector3 target = other.transform.position + raised;
            return !Physics.Linecast(Position + raised, target, out RaycastHit hit, wallLayers, QueryTriggerInteraction.Ignore)
                || hit.transform.IsChildOf(other.transform);
        }

        private bool Sees(GameObject other, float feltMetres) {
            var body = other.GetComponent<StandardBody>();
            if (body != null && body.Health <= 0) {
                return false;
            }
            Vector3 way = other.transform.position - Position;
            bool isAhead = Vector3.Angle(transform.forward, Level(way)) <= sightDegrees / 2;
            return way.magnitude <= sightRange && (isAhead || way.magnitude <= feltMetres) && HasLineTo(other);
        }

        private void Look() {
            if (seesEnemy) {
                seesEnemy = enemy != null && enemy.activeInHierarchy && enemy.CompareTag(enemyTag) && Sees(enemy, FeltMetres);
                if (!seesEnemy) {
                    Report?.Invoke("on_enemy_lost", default(Value));
                }
                return;
            }
            float nearest = float.PositiveInfinity;
            foreach (GameObject other in GameObject.FindGameObjectsWithTag(enemyTag)) {
                float distance = Vector3.Distance(Position, other.transform.position);
                if (other != gameObject && distance < nearest && Sees(other, 0)) {
                    nearest = distance;
                    enemy = other;
                    seesEnemy = true;
                }
            }
            if (seesEnemy) {
                Report?.Invoke("on_enemy_seen", Value.Of(enemy));
            }
        }

        [System.Serializable]
        public sealed class TextEvent : UnityEngine.Events.UnityEvent<string> { }
    }
}
#endif
