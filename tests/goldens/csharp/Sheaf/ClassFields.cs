namespace Sheaf {
    using System;
    using System.Reflection;

    /// <summary>The fields and properties that a class keeps to itself, which only reflection reaches.</summary>
    public static class ClassFields {
        private const BindingFlags Declared = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;

        public static object Get(Type type, object target, string name) {
            MemberInfo member = Find(type, name);
            return member is FieldInfo field ? field.GetValue(target) : ((PropertyInfo)member).GetValue(target, null);
        }

        /// <summary>A chart's value is taken for the name or the number of an enum, if the member is one.</summary>
        public static void Set(Type type, object target, string name, object value) {
            MemberInfo member = Find(type, name);
            var field = member as FieldInfo;
            Type wanted = field != null ? field.FieldType : ((PropertyInfo)member).PropertyType;
            if (value is Value given) {
                value = wanted.IsEnum ? Enum.Parse(wanted, given.LastName) : given.As<object>();
            }
            if (field != null) {
                field.SetValue(target, value);
            } else {
                ((PropertyInfo)member).SetValue(target, value, null);
            }
        }

        /// <summary>
        /// Whether a field's value wins over the one that Sheaf would give it. It does if Sheaf has none, or if it is no longer
        /// the initial value of the class's text. Null stands for an initial value that is not known.
        /// </summary>
        public static bool IsSetInInspector(Value held, Value given, Value initial) {
            if (held.Kind == ValueKind.Null || held.Kind == ValueKind.Object) {
                return false;
            }
            if (given.Kind == ValueKind.Null || initial.Kind == ValueKind.Null) {
                return given.Kind == ValueKind.Null;
            }
            return held.Kind == ValueKind.Text ? held.Text != initial.Text : (float)held.Number != (float)initial.Number;
        }

        private static MemberInfo Find(Type type, string name) {
            for (Type owner = type; owner != null; owner = owner.BaseType) {
                MemberInfo found = (MemberInfo)owner.GetField(name, Declared) ?? owner.GetProperty(name, Declared);
                if (found != null) {
                    return found;
                }
            }
            throw new MissingMemberException(type.FullName, name);
        }
    }
}
