// A stand-in for Unity's scene, physics and navigation, written from its scripting reference. It goes with Unity.cs.
// The ground is flat and open, agents go straight, and the test says what blocks a ray.
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine {
    public struct Vector3 {
        public float x, y, z;

        public Vector3(float x, float y, float z) {
            this.x = x;
            this.y = y;
            this.z = z;
        }

        public static Vector3 up => new Vector3(0, 1, 0);

        public float magnitude => Mathf.Sqrt(Dot(this, this));

        public Vector3 normalized => magnitude > 0 ? this * (1 / magnitude) : this;

        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);

        public static Vector3 operator -(Vector3 a, Vector3 b) => a + b * -1;

        public static Vector3 operator *(Vector3 a, float d) => new Vector3(a.x * d, a.y * d, a.z * d);

        public static float Dot(Vector3 a, Vector3 b) => a.x * b.x + a.y * b.y + a.z * b.z;

        public static float Distance(Vector3 a, Vector3 b) => (a - b).magnitude;

        /// <summary>In degrees, from 0 to 180.</summary>
        public static float Angle(Vector3 from, Vector3 to) {
            return (float)(System.Math.Acos(Mathf.Clamp(Dot(from.normalized, to.normalized), -1, 1)) * 180 / System.Math.PI);
        }
    }

    /// <summary>It turns about the upright axis only.</summary>
    public struct Quaternion {
        private double radians;

        public static Quaternion AngleAxis(float angle, Vector3 axis) => new Quaternion { radians = axis.y * angle * System.Math.PI / 180 };

        public static Vector3 operator *(Quaternion rotation, Vector3 point) {
            float sin = (float)System.Math.Sin(rotation.radians);
            float cos = (float)System.Math.Cos(rotation.radians);
            return new Vector3(point.x * cos + point.z * sin, point.y, point.z * cos - point.x * sin);
        }
    }

    public static class Mathf {
        public static float Sqrt(float f) => (float)System.Math.Sqrt(f);

        public static float Clamp(float value, float min, float max) => System.Math.Min(System.Math.Max(value, min), max);
    }

    public class Transform : Component {
        private readonly List<Transform> children = new List<Transform>();
        private Vector3 ahead = new Vector3(0, 0, 1);

        public Vector3 position { get; set; }

        public Vector3 forward { get => ahead; set => ahead = value.normalized; }

        public int childCount => children.Count;

        public Transform GetChild(int index) => children[index];

        public void SetParent(Transform parent) => parent.children.Add(this);

        /// <summary>It is true of the parent itself too.</summary>
        public bool IsChildOf(Transform parent) => parent == this || parent.children.Any(IsChildOf);
    }

    public enum SendMessageOptions { RequireReceiver, DontRequireReceiver }

    public partial class GameObject {
        private static readonly List<GameObject> Scene = new List<GameObject>();

        public GameObject(string name = "New Game Object") {
            this.name = name;
            transform = AddComponent<Transform>();
            Scene.Add(this);
        }

        public Transform transform { get; }

        public string tag { get; set; } = "Untagged";

        public bool activeInHierarchy => this;

        public static GameObject Find(string name) => Scene.Find(other => other && other.name == name);

        public static GameObject[] FindGameObjectsWithTag(string tag) => Scene.Where(other => other && other.tag == tag).ToArray();

        public T GetComponent<T>() => Components.OfType<T>().FirstOrDefault();

        public bool CompareTag(string tag) => this.tag == tag;

        public void SendMessage(string methodName, object value, SendMessageOptions options) {
            Components.ForEach(part => part.GetType().GetMethod(methodName)?.Invoke(part, new[] { value }));
        }
    }

    public partial class Component {
        public Transform transform => gameObject.transform;

        public T GetComponent<T>() => gameObject.GetComponent<T>();
    }

    public sealed class RequireComponent : System.Attribute {
        public RequireComponent(System.Type requiredComponent) { }
    }

    public struct LayerMask {
        public int value { get; set; }

        public static implicit operator int(LayerMask mask) => mask.value;

        public static implicit operator LayerMask(int intVal) => new LayerMask { value = intVal };
    }

    public enum QueryTriggerInteraction { UseGlobal, Ignore, Collide }

    public struct RaycastHit {
        public Transform transform { get; internal set; }
    }

    public static class Physics {
        /// <summary>What every ray hits. Unity has no such property.</summary>
        public static Transform InTheWay { get; set; }

        public static bool Linecast(Vector3 start, Vector3 end, out RaycastHit hitInfo, int layerMask, QueryTriggerInteraction queryTriggerInteraction) {
            hitInfo = new RaycastHit { transform = InTheWay };
            return InTheWay != null;
        }
    }
}

namespace UnityEngine.AI {
    public struct NavMeshHit {
        public Vector3 position { get; internal set; }
    }

    public static class NavMesh {
        public const int AllAreas = -1;

        public static bool SamplePosition(Vector3 sourcePosition, out NavMeshHit hit, float maxDistance, int areaMask) {
            hit = new NavMeshHit { position = new Vector3(sourcePosition.x, 0, sourcePosition.z) };
            return System.Math.Abs(sourcePosition.y) <= maxDistance;
        }
    }

    public class NavMeshAgent : Component {
        private Vector3? destination;

        public float speed { get; set; }

        public float stoppingDistance { get; set; }

        public Vector3 velocity { get; private set; }

        public bool isOnNavMesh => true;

        /// <summary>A path takes a frame to find, and meanwhile the distance that remains is not known.</summary>
        public bool pathPending { get; private set; }

        public float remainingDistance => pathPending ? 0 : Vector3.Distance(destination ?? transform.position, transform.position);

        public bool SetDestination(Vector3 target) {
            destination = target;
            pathPending = true;
            return true;
        }

        public void ResetPath() => destination = null;

        /// <summary>What the engine does in each frame. Unity has no such method.</summary>
        public void Advance() {
            pathPending = false;
            Vector3 way = (destination ?? transform.position) - transform.position;
            velocity = way.normalized * System.Math.Min(speed, way.magnitude / Time.deltaTime);
            if (way.magnitude > 0) {
                transform.forward = way;
                transform.position += velocity * Time.deltaTime;
            }
        }
    }
}
