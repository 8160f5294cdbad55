namespace Sheaf {
    using System;
    using System.Globalization;
    using System.Runtime.CompilerServices;
    using System.Text;
    using System.Text.RegularExpressions;

    /// <summary>What a chart's operators do to values, in each of the two dialects.</summary>
    public abstract class Operators {
        protected const bool JEXL = true;
        protected const bool ECMA = false;
        private const double NoNumber = double.NaN;
        private const double Endless = double.PositiveInfinity;
        /// <summary>The kinds are numbered as they are saved.</summary>
        protected const int KindNull = 0;
        protected const int KindBoolean = 1;
        protected const int KindNumber = 2;
        protected const int KindText = 3;
        protected const int KindObject = 4;
        protected const int KindList = 5;
        protected const int KindRecord = 6;
        private const int MaxTextBytes = 65536;
        private const double MaxMilliseconds = 1000000000000.0;
        private const int MaxValues = 2000;
        private const int MaxNesting = 16;

        private static readonly Regex Decimal = new Regex(@"^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?$");

        private bool hasFailed;

        protected static Value Null => default(Value);

        protected static bool IsObject(Value value) {
            return KindOf(value) == KindObject;
        }

        protected static bool IsText(Value value) {
            return KindOf(value) == KindText;
        }

        protected static bool IsNull(Value value) {
            return KindOf(value) == KindNull;
        }

        protected static bool IsBoolean(Value value) {
            return KindOf(value) == KindBoolean;
        }

        protected static bool IsNumeric(Value value) {
            return KindOf(value) == KindNumber;
        }

        protected static bool IsNamed(Value value, string name) {
            return IsText(value) && IsSameText(TextOf(value), name);
        }

        protected static bool Truth(bool jexl, Value value) {
            if (IsText(value)) {
                return LengthOf(TextOf(value)) > 0 && !(jexl && IsSameText(TextOf(value), "false"));
            }
            return KindOf(value) >= KindObject || NumberOf(value) > 0 || NumberOf(value) < 0;
        }

        protected double Number(bool jexl, Value value) {
            int kind = KindOf(value);
            if (kind == KindNumber || kind == KindBoolean) {
                return NumberOf(value);
            }
            if (kind == KindNull) {
                return jexl ? 0.0 : NoNumber;
            }
            return NumberInOther(jexl, value);
        }

        protected Value Add(bool jexl, Value left, Value right) {
            if (IsNumeric(left) && IsNumeric(right)) {
                return Of(NumberOf(left) + NumberOf(right));
            }
            return AddOthers(jexl, left, right);
        }

        protected static double Quotient(bool jexl, double left, double right) {
            return jexl && IsZero(right) ? 0.0 : left / right;
        }

        protected static double Remainder(bool jexl, double left, double right) {
            return jexl && IsZero(right) ? 0.0 : Modulo(left, right);
        }

        /// <summary>Below, at or above 0, or no number if the two have no order.</summary>
        protected double Order(bool jexl, Value left, Value right) {
            if (IsNumeric(left) && IsNumeric(right)) {
                return NumberOrder(NumberOf(left), NumberOf(right));
            }
            return OrderOfOthers(jexl, left, right);
        }

        protected bool AreEqual(bool jexl, Value left, Value right) {
            if (IsCompound(left) || IsCompound(right)) {
                return AreEqualWithCompound(jexl, left, right);
            }
            bool hasNull = KindOf(left) == KindNull || KindOf(right) == KindNull;
            bool hasBoolean = KindOf(left) == KindBoolean || KindOf(right) == KindBoolean;
            bool hasNumber = KindOf(left) == KindNumber || KindOf(right) == KindNumber;
            if (hasNull || !(hasBoolean || hasNumber)) {
                return AreIdentical(jexl, left, right);
            }
            if (jexl && hasBoolean) {
                return Truth(jexl, left) == Truth(jexl, right);
            }
            bool areSame = IsZero(Order(jexl, left, right));
            hasFailed = false;
            return areSame;
        }

        protected static bool AreIdentical(bool jexl, Value left, Value right) {
            if (KindOf(left) != KindOf(right)) {
                return false;
            }
            if (IsText(left)) {
                return IsSameText(TextOf(left), TextOf(right));
            }
            if (KindOf(left) >= KindObject) {
                return IsObject(left) ? IsSameObject(left, right) : HoldTheSame(left, right);
            }
            return NumberOf(left) <= NumberOf(right) && NumberOf(left) >= NumberOf(right);
        }

        /// <summary>Of a value that is not one of the game's objects.</summary>
        protected Value Member(bool jexl, Value owner, string name) {
            if (IsRecord(owner)) {
                return FieldOf(owner, name);
            }
            if ((IsList(owner) || (!jexl && IsText(owner))) && IsSameText(name, "length")) {
                return SizeOf(jexl, owner);
            }
            return !jexl && KindOf(owner) == KindNull ? Fail() : Null;
        }

        /// <summary>In microseconds. A number is milliseconds, and a text is one such as "1.5s".</summary>
        protected double Delay(Value value) {
            double milliseconds = KindOf(value) == KindNumber ? NumberOf(value) : NoNumber;
            if (IsText(value)) {
                string text = Trimmed(TextOf(value));
                int end = LengthOf(text);
                while (end > 0 && IsLetter(UnitAt(text, end - 1))) {
                    end -= 1;
                }
                milliseconds = NumberIn(Trimmed(PartOf(text, 0, end))) * ScaleOf(PartOf(text, end, LengthOf(text)));
            }
            hasFailed = !(milliseconds >= 0 && milliseconds <= MaxMilliseconds);
            return Rounded(milliseconds * 1000.0);
        }

        protected Value RequireName(Value name) {
            return IsText(name) && LengthOf(TextOf(name)) > 0 ? name : Fail();
        }

        protected Value Fail() {
            hasFailed = true;
            return Null;
        }

        /// <summary>Whether the last operation went wrong.</summary>
        protected bool TakeFailure() {
            bool hadFailed = hasFailed;
            hasFailed = false;
            return hadFailed;
        }

        protected Value OfCount(int count) {
            double amount = count;
            return Of(amount);
        }

        protected static bool IsWholeWithin(Value value, double least, double greatest) {
            double amount = NumberOf(value);
            return IsNumeric(value) && amount >= least && amount <= greatest && MathFloor(amount) >= amount;
        }

        protected static double PositivePart(double amount) {
            return amount > 0 ? amount : 0.0;
        }

        protected static double MathAbs(double amount) {
            return IsZero(amount) ? 0.0 : (amount < 0 ? -amount : amount);
        }

        protected static double MathCeil(double amount) {
            return -MathFloor(-amount);
        }

        protected static double MathRound(double amount) {
            return amount - MathFloor(amount) >= 0.5 ? MathCeil(amount) : MathFloor(amount);
        }

        protected static double MathTrunc(double amount) {
            return amount < 0 ? MathCeil(amount) : MathFloor(amount);
        }

        protected static double MathSign(double amount) {
            if (amount < 0) {
                return -1.0;
            }
            return amount > 0 ? 1.0 : amount;
        }

        /// <summary>Minus zero is less than zero here.</summary>
        protected static double MathMin(double first, double second) {
            if (!IsNumber(first) || !IsNumber(second)) {
                return NoNumber;
            }
            return first < second || (first <= second && 1.0 / first < 0) ? first : second;
        }

        protected static double MathMax(double first, double second) {
            return -MathMin(-first, -second);
        }

        protected static double MathHypot(double first, double second) {
            if (IsEndless(first) || IsEndless(second)) {
                return Endless;
            }
            return MathSqrt(first * first + second * second);
        }

        /// <summary>The languages disagree where the exponent is 0, infinite or no number.</summary>
        protected static double MathPower(double amount, double exponent) {
            if (!IsNumber(exponent) || (IsEndless(exponent) && IsZero(MathAbs(amount) - 1.0))) {
                return NoNumber;
            }
            return IsZero(exponent) ? 1.0 : Power(amount, exponent);
        }

        protected static double MathBetween(double first, double second, double share) {
            return first + share * (second - first);
        }

        protected static double MathWholeBetween(double first, double second, double share) {
            return MathCeil(first) + MathFloor(share * (MathFloor(second) - MathCeil(first) + 1.0));
        }

        protected static bool IsList(Value value) {
            return KindOf(value) == KindList;
        }

        /// <summary>Its items are names and values in turn.</summary>
        protected static bool IsRecord(Value value) {
            return KindOf(value) == KindRecord;
        }

        protected static bool IsCompound(Value value) {
            return KindOf(value) >= KindList;
        }

        /// <summary>Null unless it is a record that has it.</summary>
        protected static Value FieldOf(Value owner, string name) {
            int place = PlaceOfField(owner, name);
            return place < 0 ? Null : ItemOf(owner, place);
        }

        protected static void AddUnlessNull(Value owner, Value name, Value value) {
            if (!IsNull(value)) {
                AddItem(owner, name);
                AddItem(owner, value);
            }
        }

        /// <summary>For a list or a record that has just been made.</summary>
        protected Value Limited(Value made) {
            return IsWithinLimits(made) ? made : Fail();
        }

        protected static bool IsWithinLimits(Value value) {
            return ValuesIn(value, 0) <= MaxValues;
        }

        protected Value PartAt(bool jexl, Value owner, Value key) {
            if (IsObject(owner)) {
                return Fail();
            }
            if (IsNumeric(key) && IsList(owner)) {
                return IsWholeWithin(key, 0.0, CountOf(owner) - 1.0) ? ItemOf(owner, (int)NumberOf(key)) : Null;
            }
            if (IsNumeric(key) && IsText(owner)) {
                return IsWholeWithin(key, 0.0, UnitLengthOf(TextOf(owner)) - 1.0) ? CharacterAt(jexl, owner, key) : Null;
            }
            Value name = AsText(jexl, key);
            return Member(jexl, owner, TextOf(name));
        }

        protected Value WithPart(bool jexl, Value owner, Value key, Value value) {
            if (IsRecord(owner)) {
                return WithField(owner, AsText(jexl, key), value);
            }
            bool isLength = IsNamed(key, "length");
            if (!IsList(owner) || !IsWholeWithin(isLength ? value : key, 0.0, CountOf(owner) + 0.0)) {
                return Fail();
            }
            int place = (int)NumberOf(isLength ? value : key);
            Value made = NewList();
            AddItems(made, owner, 0, place);
            if (!isLength) {
                AddItem(made, value);
                AddItems(made, owner, place + 1, CountOf(owner));
            }
            return Limited(made);
        }

        protected Value HasPart(bool jexl, Value key, Value owner) {
            if (IsRecord(owner)) {
                Value name = AsText(jexl, key);
                return Of(PlaceOfField(owner, TextOf(name)) >= 0);
            }
            return IsList(owner) ? Of(IsWholeWithin(key, 0.0, CountOf(owner) - 1.0)) : Fail();
        }

        protected Value WhetherList(bool jexl, Value value) {
            return Of(IsList(value));
        }

        protected Value KeysOf(bool jexl, Value owner) {
            if (!IsRecord(owner)) {
                return Fail();
            }
            Value made = NewList();
            for (int field = 0; field < CountOf(owner) / 2; field++) {
                AddItem(made, ItemOf(owner, 2 * field));
            }
            return Limited(made);
        }

        protected Value SizeOf(bool jexl, Value value) {
            return SizeOrLess(value) < 0 ? Fail() : OfCount(SizeOrLess(value));
        }

        protected Value WhetherEmpty(bool jexl, Value value) {
            return Of(SizeOrLess(value) == 0);
        }

        protected Value Spliced(bool jexl, Value owner, Value place, Value count, Value added) {
            if (!IsList(owner)) {
                return Fail();
            }
            int first = FromEitherEnd(Number(jexl, place), CountOf(owner));
            int end = first + Clamped(Number(jexl, count), CountOf(owner) - first);
            Value made = NewList();
            AddItems(made, owner, 0, first);
            AddItems(made, added, 0, CountOf(added));
            AddItems(made, owner, end, CountOf(owner));
            return Limited(made);
        }

        protected Value Concatenated(bool jexl, Value owner, Value more) {
            if (!IsList(owner)) {
                return IsText(owner) ? KeptShort(Joined(jexl, owner, AsText(jexl, more))) : Misused(jexl, owner);
            }
            Value made = NewList();
            AddItems(made, owner, 0, CountOf(owner));
            if (IsList(more)) {
                AddItems(made, more, 0, CountOf(more));
            } else {
                AddItem(made, more);
            }
            return Limited(made);
        }

        protected Value Sliced(bool jexl, Value owner, Value from, Value until) {
            if (!IsList(owner) && !IsText(owner)) {
                return Misused(jexl, owner);
            }
            int first = FromEitherEnd(Number(jexl, from), SizeOrLess(owner));
            int end = FromEitherEnd(NumberOrEndless(jexl, until), SizeOrLess(owner));
            if (IsText(owner)) {
                return UnitsOf(owner, first, end);
            }
            Value made = NewList();
            AddItems(made, owner, first, end);
            return Limited(made);
        }

        protected Value FirstPlace(bool jexl, Value owner, Value wanted) {
            return IsList(owner) || IsText(owner) ? OfCount(PlaceOf(jexl, owner, wanted, false)) : Misused(jexl, owner);
        }

        protected Value LastPlace(bool jexl, Value owner, Value wanted) {
            return IsList(owner) || IsText(owner) ? OfCount(PlaceOf(jexl, owner, wanted, true)) : Misused(jexl, owner);
        }

        protected Value WhetherIncludes(bool jexl, Value owner, Value wanted) {
            return IsList(owner) || IsText(owner) ? Of(PlaceOf(jexl, owner, wanted, false) >= 0) : Misused(jexl, owner);
        }

        protected Value DistanceBetween(bool jexl, Value from, Value until) {
            if (!IsPosition(from) || !IsPosition(until)) {
                return Fail();
            }
            double east = NumberOf(FieldOf(from, "x")) - NumberOf(FieldOf(until, "x"));
            double north = NumberOf(FieldOf(from, "y")) - NumberOf(FieldOf(until, "y"));
            double rise = NumberOf(FieldOf(from, "z")) - NumberOf(FieldOf(until, "z"));
            return Of(MathSqrt(east * east + north * north + rise * rise));
        }

        protected Value TextBetween(bool jexl, Value owner, Value from, Value until) {
            if (!IsText(owner)) {
                return Misused(jexl, owner);
            }
            int one = Clamped(Number(jexl, from), SizeOrLess(owner));
            int other = Clamped(NumberOrEndless(jexl, until), SizeOrLess(owner));
            return one < other ? UnitsOf(owner, one, other) : UnitsOf(owner, other, one);
        }

        protected Value TextFrom(bool jexl, Value owner, Value from, Value count) {
            if (!IsText(owner)) {
                return Misused(jexl, owner);
            }
            int first = FromEitherEnd(Number(jexl, from), SizeOrLess(owner));
            return UnitsOf(owner, first, first + Clamped(NumberOrEndless(jexl, count), SizeOrLess(owner)));
        }

        protected Value CharacterAt(bool jexl, Value owner, Value key) {
            if (!IsText(owner)) {
                return Misused(jexl, owner);
            }
            double wanted = Number(jexl, key);
            int place = Clamped(wanted, SizeOrLess(owner));
            return UnitsOf(owner, place, wanted <= -1.0 ? place : place + 1);
        }

        protected Value WhetherStarts(bool jexl, Value owner, Value wanted) {
            return IsText(owner) ? Of(PlaceInText(owner, AsText(jexl, wanted), false) == 0) : Misused(jexl, owner);
        }

        protected Value WhetherEnds(bool jexl, Value owner, Value wanted) {
            if (!IsText(owner)) {
                return Misused(jexl, owner);
            }
            Value ending = AsText(jexl, wanted);
            int place = PlaceInText(owner, ending, true);
            return Of(place >= 0 && place + SizeOrLess(ending) == SizeOrLess(owner));
        }

        protected Value SplitText(bool jexl, Value owner, Value separator) {
            if (!IsText(owner)) {
                return Misused(jexl, owner);
            }
            Value made = NewList();
            Value between = AsText(jexl, separator);
            if (IsNull(separator)) {
                AddItem(made, owner);
            } else if (IsNamed(between, "")) {
                AddCharacters(made, TextOf(owner));
            } else {
                AddPieces(made, TextOf(owner), TextOf(between));
            }
            return Limited(made);
        }

        protected Value TrimmedText(bool jexl, Value owner) {
            return IsText(owner) ? KeptText(Trimmed(TextOf(owner))) : Misused(jexl, owner);
        }

        protected Value InUpperCase(bool jexl, Value owner) {
            return IsText(owner) ? WithLettersMoved(TextOf(owner), 'a', 'A') : Misused(jexl, owner);
        }

        protected Value InLowerCase(bool jexl, Value owner) {
            return IsText(owner) ? WithLettersMoved(TextOf(owner), 'A', 'a') : Misused(jexl, owner);
        }

        protected Value LeadingWhole(bool jexl, Value value) {
            Value written = AsText(jexl, value);
            string text = Trimmed(TextOf(written));
            return Of(NumberIn(PartOf(text, 0, AfterDigits(text, AfterSign(text, 0)))));
        }

        protected Value LeadingNumber(bool jexl, Value value) {
            Value written = AsText(jexl, value);
            string text = Trimmed(TextOf(written));
            int end = AfterSign(text, 0);
            if (FindText(text, "Infinity", end) == end) {
                return Of(InfinityIn(PartOf(text, 0, end + LengthOf("Infinity"))));
            }
            end = AfterDigits(text, end);
            if (end < LengthOf(text) && UnitAt(text, end) == '.') {
                end = AfterDigits(text, end + 1);
            }
            if (end < LengthOf(text) && (UnitAt(text, end) | 32) == 'e') {
                int exponent = AfterSign(text, end + 1);
                end = AfterDigits(text, exponent) > exponent ? AfterDigits(text, exponent) : end;
            }
            return Of(NumberIn(PartOf(text, 0, end)));
        }

        protected Value TypeName(bool jexl, Value value) {
            if (KindOf(value) >= KindObject) {
                return Of("object");
            }
            if (IsNull(value) || IsText(value)) {
                return IsNull(value) ? Of("undefined") : Of("string");
            }
            return IsBoolean(value) ? Of("boolean") : Of("number");
        }

        /// <summary>It is a text even after a failure.</summary>
        protected Value AsText(bool jexl, Value value) {
            if (IsText(value)) {
                return value;
            }
            return IsList(value) ? JoinedItems(jexl, value, Null) : Joined(jexl, WithExponent(jexl, value), Of(""));
        }

        protected Value JoinedItems(bool jexl, Value owner, Value separator) {
            if (!IsList(owner)) {
                return Misused(jexl, owner);
            }
            Value between = IsNull(separator) ? Of(",") : AsText(jexl, separator);
            Value text = Of("");
            for (int place = 0; place < CountOf(owner) && !hasFailed; place++) {
                if (place > 0) {
                    text = FollowedBy(text, between);
                }
                if (!IsNull(ItemOf(owner, place))) {
                    text = FollowedBy(text, AsText(jexl, ItemOf(owner, place)));
                }
            }
            return text;
        }

        protected Value AsJson(bool jexl, Value value) {
            if (IsText(value)) {
                return QuotedText(TextOf(value));
            }
            if (IsObject(value)) {
                return Of("{}");
            }
            if (!IsCompound(value)) {
                return IsEndless(NumberOf(value)) || !IsNumber(NumberOf(value)) ? Of("null") : AsText(false, value);
            }
            Value text = IsList(value) ? Of("[") : Of("{");
            for (int place = 0; place < CountOf(value) && !hasFailed; place++) {
                if (place > 0) {
                    text = FollowedBy(text, IsRecord(value) && place % 2 == 1 ? Of(":") : Of(","));
                }
                text = FollowedBy(text, AsJson(jexl, ItemOf(value, place)));
            }
            return FollowedBy(text, IsList(value) ? Of("]") : Of("}"));
        }

        protected static Value Of(Value value) => value;

        protected static int KindOf(Value value) => (int)value.Kind;

        protected static double NumberOf(Value value) => value.Number;

        protected static string TextOf(Value value) => value.Text;

        protected static int LengthOf(string text) => text.Length;

        protected static int UnitAt(string text, int index) => text[index];

        protected static string PartOf(string text, int first, int end) => text.Substring(first, end - first);

        protected static double Rounded(double number) => Math.Round(number, MidpointRounding.AwayFromZero);

        protected static Value KeptText(string text) => text;

        /// <summary>Null for an NPC whose charts make no lists or records.</summary>
        protected virtual ChartHeap OwnHeap() => null;

        protected Value NewList() => new Value(ValueKind.List, 0, OwnHeap()?.Take() ?? new ValueParts());

        protected Value NewRecord() => new Value(ValueKind.Record, 0, NewList().Parts);

        protected static void AddItem(Value made, Value item) => made.Parts.Add(item);

        protected static int CountOf(Value whole) => whole.PartCount;

        protected static Value ItemOf(Value whole, int place) => whole.Part(place);

        protected static Value Lent(Value value) {
            ChartHeap.Lend(value);
            return value;
        }

        protected static double MathFloor(double number) => Math.Floor(number);

        protected static double MathSqrt(double number) => Math.Sqrt(number);

        protected static double MathSin(double number) => Math.Sin(number);

        protected static double MathCos(double number) => Math.Cos(number);

        protected static double MathTan(double number) => Math.Tan(number);

        protected static double MathAsin(double number) => Math.Asin(number);

        protected static double MathAcos(double number) => Math.Acos(number);

        protected static double MathAtan(double number) => Math.Atan(number);

        protected static double MathExp(double number) => Math.Exp(number);

        protected static double MathLog(double number) => Math.Log(number);

        protected static double MathDecimalLog(double number) => Math.Log10(number);

        protected static double MathAngle(double rise, double run) => Math.Atan2(rise, run);

        [MethodImpl(MethodImplOptions.NoInlining)]
        private double NumberInOther(bool jexl, Value value) {
            double read = NoNumber;
            if (IsText(value) || IsList(value)) {
                Value written = Plain(jexl, value);
                string text = Trimmed(TextOf(written));
                read = NumberIn(text);
                if (!jexl && !IsNumber(read)) {
                    read = LengthOf(text) == 0 ? 0.0 : InfinityIn(text);
                }
            }
            hasFailed = hasFailed || (jexl && !IsNumber(read));
            return read;
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private Value AddOthers(bool jexl, Value left, Value right) {
            if (IsCompound(left)) {
                return AddOthers(jexl, AsText(jexl, left), right);
            }
            if (IsCompound(right)) {
                return AddOthers(jexl, left, AsText(jexl, right));
            }
            bool joins = IsText(left) || IsText(right);
            if (jexl && IsText(left) != IsText(right)) {
                joins = !IsNumber(NumberIn(Trimmed(TextOf(IsText(left) ? left : right))));
            }
            if (!joins) {
                double first = Number(jexl, left);
                return Of(first + Number(jexl, right));
            }
            return KeptShort(Joined(jexl, WithExponent(jexl, left), WithExponent(jexl, right)));
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private double OrderOfOthers(bool jexl, Value left, Value right) {
            if (IsCompound(left) || IsCompound(right)) {
                return OrderOfOthers(jexl, Plain(jexl, left), Plain(jexl, right));
            }
            if (IsText(left) && IsText(right)) {
                return TextOrder(TextOf(left), TextOf(right));
            }
            if (KindOf(left) == KindNull || KindOf(right) == KindNull) {
                return jexl && KindOf(left) == KindOf(right) ? 0.0 : NoNumber;
            }
            double first = Number(jexl, left);
            return NumberOrder(first, Number(jexl, right));
        }

        private static double NumberOrder(double first, double second) {
            if (first < second) {
                return -1.0;
            }
            if (first > second) {
                return 1.0;
            }
            return first <= second ? 0.0 : NoNumber;
        }

        /// <summary>Beside a boolean, a number or a text, a list or a record counts as its text.</summary>
        [MethodImpl(MethodImplOptions.NoInlining)]
        private bool AreEqualWithCompound(bool jexl, Value left, Value right) {
            int other = IsCompound(left) ? KindOf(right) : KindOf(left);
            if (other == KindNull || other >= KindObject) {
                return AreIdentical(jexl, left, right);
            }
            return AreEqual(jexl, Plain(jexl, left), Plain(jexl, right));
        }

        private static bool IsNumber(double amount) {
            return amount <= 0 || amount > 0;
        }

        private static bool IsZero(double amount) {
            return amount <= 0 && amount >= 0;
        }

        private static bool IsLetter(int unit) {
            return (unit | 32) >= 'a' && (unit | 32) <= 'z';
        }

        private static bool IsSpace(int unit) {
            return unit == ' ' || unit == '\t' || unit == '\n' || unit == '\f' || unit == '\r';
        }

        private static string Trimmed(string text) {
            int first = 0;
            int end = LengthOf(text);
            while (first < end && IsSpace(UnitAt(text, first))) {
                first += 1;
            }
            while (first < end && IsSpace(UnitAt(text, end - 1))) {
                end -= 1;
            }
            return PartOf(text, first, end);
        }

        /// <summary>The milliseconds in a unit of time.</summary>
        private static double ScaleOf(string unit) {
            if (LengthOf(unit) == 0 || IsWord(unit, "ms")) {
                return 1.0;
            }
            if (IsWord(unit, "s")) {
                return 1000.0;
            }
            if (IsWord(unit, "m") || IsWord(unit, "min")) {
                return 60000.0;
            }
            return IsWord(unit, "h") ? 3600000.0 : NoNumber;
        }

        /// <summary>Whether the letters are those of the word, in either case.</summary>
        private static bool IsWord(string letters, string word) {
            if (LengthOf(letters) != LengthOf(word)) {
                return false;
            }
            for (int index = 0; index < LengthOf(word); index++) {
                if ((UnitAt(letters, index) | 32) != UnitAt(word, index)) {
                    return false;
                }
            }
            return true;
        }

        private static bool IsEndless(double amount) {
            return MathAbs(amount) >= Endless;
        }

        /// <summary>A place from 0 to the length. What is no number counts as 0.</summary>
        private static int Clamped(double place, int length) {
            if (place >= length) {
                return length;
            }
            return place > 0 ? (int)place : 0;
        }

        /// <summary>The same, where a negative place is counted from the end.</summary>
        private static int FromEitherEnd(double place, int length) {
            double whole = MathTrunc(place);
            return Clamped(whole < 0 ? whole + length : whole, length);
        }

        /// <summary>For an end that may be left out.</summary>
        private double NumberOrEndless(bool jexl, Value value) {
            return IsNull(value) ? Endless : Number(jexl, value);
        }

        private static bool IsPosition(Value value) {
            bool hasHeight = IsNumeric(FieldOf(value, "z")) || IsNull(FieldOf(value, "z"));
            return hasHeight && IsNumeric(FieldOf(value, "x")) && IsNumeric(FieldOf(value, "y"));
        }

        /// <summary>A method was called on a value that has none. JEXL reads through null.</summary>
        private Value Misused(bool jexl, Value owner) {
            return jexl && IsNull(owner) ? Null : Fail();
        }

        /// <summary>Less than 0 for a value that has none.</summary>
        private static int SizeOrLess(Value value) {
            if (IsCompound(value)) {
                return IsList(value) ? CountOf(value) : CountOf(value) / 2;
            }
            if (IsText(value)) {
                return UnitLengthOf(TextOf(value));
            }
            return IsNull(value) ? 0 : -1;
        }

        /// <summary>With all that lies inside. It stops past the limit, and takes too deep a nesting for too many.</summary>
        private static int ValuesIn(Value value, int depth) {
            if (!IsCompound(value)) {
                return 0;
            }
            int count = depth == MaxNesting ? MaxValues + 1 : SizeOrLess(value);
            for (int place = 0; place < CountOf(value) && count <= MaxValues; place++) {
                count += ValuesIn(ItemOf(value, place), depth + 1);
            }
            return count;
        }

        private static void AddItems(Value made, Value source, int first, int end) {
            for (int place = first; place < end; place++) {
                AddItem(made, ItemOf(source, place));
            }
        }

        /// <summary>That of its value, or less than 0.</summary>
        private static int PlaceOfField(Value owner, string name) {
            for (int field = 0; IsRecord(owner) && field < CountOf(owner) / 2; field++) {
                if (IsNamed(ItemOf(owner, 2 * field), name)) {
                    return 2 * field + 1;
                }
            }
            return -1;
        }

        private Value WithField(Value owner, Value name, Value value) {
            int place = PlaceOfField(owner, TextOf(name));
            Value made = NewRecord();
            if (place < 0) {
                AddItems(made, owner, 0, CountOf(owner));
                AddItem(made, name);
                AddItem(made, value);
            } else {
                AddItems(made, owner, 0, place);
                AddItem(made, value);
                AddItems(made, owner, place + 1, CountOf(owner));
            }
            return Limited(made);
        }

        private int PlaceOf(bool jexl, Value owner, Value wanted, bool isLast) {
            if (IsText(owner)) {
                return PlaceInText(owner, AsText(jexl, wanted), isLast);
            }
            int found = -1;
            for (int place = 0; place < CountOf(owner) && (isLast || found < 0); place++) {
                if (AreIdentical(jexl, ItemOf(owner, place), wanted)) {
                    found = place;
                }
            }
            return found;
        }

        /// <summary>For two lists or two records. A record's fields may come in any order.</summary>
        [MethodImpl(MethodImplOptions.NoInlining)]
        private static bool HoldTheSame(Value left, Value right) {
            bool areSame = CountOf(left) == CountOf(right);
            for (int part = 0; areSame && part < SizeOrLess(left); part++) {
                int own = IsList(left) ? part : 2 * part + 1;
                int other = IsList(left) ? part : PlaceOfField(right, TextOf(ItemOf(left, 2 * part)));
                areSame = other >= 0 && AreIdentical(true, ItemOf(left, own), ItemOf(right, other));
            }
            return areSame;
        }

        private static double InfinityIn(string text) {
            if (!IsSameText(PartOf(text, AfterSign(text, 0), LengthOf(text)), "Infinity")) {
                return NoNumber;
            }
            return UnitAt(text, 0) == '-' ? -Endless : Endless;
        }

        private static int AfterSign(string text, int place) {
            bool isSign = place < LengthOf(text) && (UnitAt(text, place) == '+' || UnitAt(text, place) == '-');
            return isSign ? place + 1 : place;
        }

        private static int AfterDigits(string text, int first) {
            int end = first;
            while (end < LengthOf(text) && UnitAt(text, end) >= '0' && UnitAt(text, end) <= '9') {
                end += 1;
            }
            return end;
        }

        /// <summary>By UTF-16 units, whatever the language stores. No character is cut in two.</summary>
        private Value UnitsOf(Value owner, int first, int end) {
            string text = TextOf(owner);
            return KeptText(PartOf(text, OffsetOf(text, first), OffsetOf(text, end < first ? first : end)));
        }

        /// <summary>In UTF-16 units, or less than 0.</summary>
        private static int PlaceInText(Value owner, Value wanted, bool isLast) {
            string text = TextOf(owner);
            if (IsNamed(wanted, "")) {
                return isLast ? UnitLengthOf(text) : 0;
            }
            int offset = isLast ? FindLastText(text, TextOf(wanted)) : FindText(text, TextOf(wanted), 0);
            return offset < 0 ? offset : UnitLengthOf(PartOf(text, 0, offset));
        }

        private void AddCharacters(Value made, string text) {
            int first = 0;
            while (first < LengthOf(text) && CountOf(made) <= MaxValues) {
                int end = first + OffsetOf(PartOf(text, first, LengthOf(text)), 1);
                AddItem(made, KeptText(PartOf(text, first, end)));
                first = end;
            }
        }

        private void AddPieces(Value made, string text, string between) {
            int first = 0;
            int end = FindText(text, between, 0);
            while (end >= 0 && CountOf(made) <= MaxValues) {
                AddItem(made, KeptText(PartOf(text, first, end)));
                first = end + LengthOf(between);
                end = FindText(text, between, first);
            }
            AddItem(made, KeptText(PartOf(text, first, LengthOf(text))));
        }

        /// <summary>A list or a record as its text, which is empty if it would be too long. Any other value stays as it is.</summary>
        private Value Plain(bool jexl, Value value) {
            if (!IsCompound(value)) {
                return value;
            }
            bool hadFailed = TakeFailure();
            Value text = AsText(jexl, value);
            bool isTooLong = TakeFailure();
            hasFailed = hadFailed;
            return isTooLong ? Of("") : text;
        }

        private Value KeptShort(Value text) {
            if (ByteLengthOf(TextOf(text)) <= MaxTextBytes) {
                return text;
            }
            hasFailed = true;
            return Of("");
        }

        private Value FollowedBy(Value text, Value more) {
            return KeptShort(Joined(false, text, more));
        }

        /// <summary>ECMAScript writes a very large or a very small number so. Any other value stays as it is.</summary>
        private Value WithExponent(bool jexl, Value value) {
            double size = IsNumeric(value) ? MathAbs(NumberOf(value)) : 1.0;
            if (jexl || IsEndless(size) || !(size >= 1e21 || (size > 0 && size < 1e-6))) {
                return value;
            }
            Value written = Joined(false, Of(size), Of(""));
            string digits = TextOf(written);
            int first = 0;
            int end = LengthOf(digits);
            while (UnitAt(digits, first) < '1') {
                first += 1;
            }
            while (UnitAt(digits, end - 1) == '0') {
                end -= 1;
            }
            Value text = FollowedBy(NumberOf(value) < 0 ? Of("-") : Of(""), KeptText(PartOf(digits, first, first + 1)));
            if (end > first + 1) {
                text = FollowedBy(FollowedBy(text, Of(".")), KeptText(PartOf(digits, first + 1, end)));
            }
            text = FollowedBy(text, size < 1 ? Of("e-") : Of("e+"));
            return FollowedBy(text, OfCount(size < 1 ? first - 1 : LengthOf(digits) - 1));
        }

        private Value QuotedText(string text) {
            Value quoted = Of("\"");
            int first = 0;
            for (int place = 0; place < LengthOf(text) && !hasFailed; place++) {
                if (UnitAt(text, place) < ' ' || FindText("\"\\", PartOf(text, place, place + 1), 0) >= 0) {
                    quoted = FollowedBy(quoted, KeptText(PartOf(text, first, place)));
                    quoted = FollowedBy(quoted, EscapeOf(PartOf(text, place, place + 1)));
                    first = place + 1;
                }
            }
            return FollowedBy(FollowedBy(quoted, KeptText(PartOf(text, first, LengthOf(text)))), Of("\""));
        }

        private Value EscapeOf(string character) {
            int known = FindText("\"\\\u0008\u000c\u000a\u000d\u0009", character, 0);
            if (known >= 0) {
                return FollowedBy(Of("\\"), KeptText(PartOf("\"\\bfnrt", known, known + 1)));
            }
            int low = UnitAt(character, 0) % 16;
            Value head = FollowedBy(Of("\\"), UnitAt(character, 0) < 16 ? Of("u000") : Of("u001"));
            return FollowedBy(head, KeptText(PartOf("0123456789abcdef", low, low + 1)));
        }

        private static double Modulo(double left, double right) => left % right;

        protected static bool IsSameText(string left, string right) => left == right;

        private static bool IsSameObject(Value left, Value right) => left.As<object>().Equals(right.As<object>());

        private static double TextOrder(string left, string right) => string.CompareOrdinal(left, right);

        private static int ByteLengthOf(string text) => Encoding.UTF8.GetByteCount(text);

        private static int UnitLengthOf(string text) => text.Length;

        private static double Power(double number, double exponent) => Math.Pow(number, exponent);

        private static int FindText(string text, string wanted, int first) => text.IndexOf(wanted, first, StringComparison.Ordinal);

        private static int FindLastText(string text, string wanted) => text.LastIndexOf(wanted, StringComparison.Ordinal);

        /// <summary>Of the first character that has at least so many units before it.</summary>
        private static int OffsetOf(string text, int units) => units >= text.Length ? text.Length : char.IsLowSurrogate(text[units]) ? units + 1 : units;

        /// <summary>The 26 letters from one on become those from another.</summary>
        private static Value WithLettersMoved(string text, int from, int to) {
            return new string(Array.ConvertAll(text.ToCharArray(), unit => unit >= from && unit < from + 26 ? (char)(unit - from + to) : unit));
        }

        private static Value Joined(bool jexl, Value left, Value right) => Spelled(jexl, left) + Spelled(jexl, right);

        private static string Spelled(bool jexl, Value value) => value.Kind >= ValueKind.Object ? "[object Object]" : jexl ? value.Text : value.ToString();

        private static double NumberIn(string text) {
            if (!Decimal.IsMatch(text)) {
                return NoNumber;
            }
            if (double.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out double number)) {
                return number;
            }
            return text[0] == '-' ? double.NegativeInfinity : double.PositiveInfinity;
        }
    }
}
